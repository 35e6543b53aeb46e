import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';

export const PROTOCOLS = ['retrieval', 'lookup', 'agent', 'cards', 'research'];
/** Every call to a provider or a model carries it, so it must never be found on disk. */
export const KEY = 'stand-in-secret-key-4711';
export const ENV = { STAND_IN_KEY: KEY };

const demo = (name) =>
  readFileSync(join(import.meta.dirname, '../../examples/demo', name), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
const [QUERIES, CORPUS] = [demo('queries.jsonl').filter(({ answers }) => answers), demo('corpus.jsonl')];
const DECLINE = 'I could not find the answer.';

const between = (tag, text) => text.match(new RegExp(`<${tag}>\\n?(.*?)\\n?</${tag}>`, 's'))?.[1];
const goldOf = (query) => QUERIES.find((row) => row.query === query)?.answers[0] ?? 'Canberra';

/** `alpha` finds the page with the answer, at rank 2. `beta` finds it for every other query. */
function pagesFor(provider, query) {
  const at = QUERIES.findIndex((row) => row.query === query);
  const others = CORPUS.filter(({ text }) => !text.includes(goldOf(query)));
  const right = CORPUS.find(({ text }) => text.includes(goldOf(query)));
  return [others.at(-1), right && (provider === 'alpha' || at % 2 === 0) ? right : others.at(-2)];
}

function judge(system, user) {
  const grade = (label, more) => JSON.stringify({ grade: label, reason: `I looked for ${gold}.`, ...more });
  const gold = QUERIES.find(({ query }) => user.includes(query))?.answers[0] ?? 'Canberra';
  const claim = between('claim', user);
  if (between('sentences', user)) return '{"not_claims": []}';
  if (claim) return grade(between('source', user).includes(claim) ? 'supported' : 'not_found', { quote: claim });
  const right = (between('answer', user) ?? between('result', user) ?? '').includes(gold);
  if (system.includes('"states_answer"')) return grade(right ? 3 : 0, { states_answer: right });
  if (system.includes('"Complete"')) return grade(right ? 'Complete' : 'Irrelevant', { questions: { C1: right } });
  return grade(right ? 'CORRECT' : 'INCORRECT');
}

function chat({ model, messages, tools }) {
  const of = (role) =>
    messages
      .filter((message) => message.role === role)
      .map(({ content }) => (typeof content === 'string' ? content : content.map(({ text }) => text).join('')));
  const [[system], [user], found] = [of('system'), of('user'), of('tool')];
  const query = between('query', user);
  const call = { name: 'search', arguments: JSON.stringify({ objective: query }) };
  const answer = () => ([user, ...found].join('').includes(goldOf(query)) ? `It is ${goldOf(query)}.` : DECLINE);
  const searches = tools && found.length === 0;
  const message = searches
    ? { content: null, tool_calls: [{ id: 'call_1', type: 'function', function: call }] }
    : { content: model === 'writer' ? answer() : judge(system, user) };
  return {
    model,
    choices: [
      { index: 0, message: { role: 'assistant', ...message }, finish_reason: searches ? 'tool_calls' : 'stop' },
    ],
    usage: { prompt_tokens: 100, completion_tokens: 10, total_tokens: 110 },
  };
}

/** One claim that its page bears out; for `beta`, also one that it does not, and one on a dead page. */
function reportOn(provider, query, origin) {
  const [, page] = pagesFor(provider, query);
  const sentence = page.text.split(/(?<=\.) /).find((text) => text.includes(goldOf(query))) ?? 'It has 12 offices.';
  const more = provider === 'beta' ? ' It employs 9,000 people [1]. Its profit doubled in 2025 [2].' : '';
  const sources = [`1. ${origin}/pages/${page.id}`, ...(more ? [`2. ${origin}/pages/gone`] : [])];
  return `${sentence.slice(0, -1)} [1].${more}\n\n## Sources\n${sources.join('\n')}\n`;
}

/** The reply to a request: JSON, a page's HTML, or undefined for a 404. */
function replyTo({ path, params, json }, origin) {
  const [, kind, name] = path.split('/');
  const job = (query) => `job${QUERIES.findIndex((row) => row.query === query)}`;
  const report = (provider) => reportOn(provider, QUERIES[path.match(/job(\d+)/)[1]].query, origin);
  const id = path.match(/job\d+/)?.[0];
  if (kind === 'search') {
    const hits = pagesFor(name, params.get('q'));
    return { results: hits.map(({ id, title, text }) => ({ url: `${origin}/pages/${id}`, title, text })) };
  }
  if (path === '/v1/chat/completions') return chat(json);
  if (path === '/agent/runs') return { id: job(json.query), status: 'queued' };
  if (kind === 'agent')
    return { id, status: 'completed', output: { text: report('alpha') }, costDollars: { total: 0.25 } };
  if (path === '/v1/tasks/runs') return { run_id: job(json.input), status: 'queued' };
  if (name === 'tasks')
    return path.endsWith('/result') ? { output: { content: report('beta') } } : { run_id: id, status: 'completed' };
  const page = kind === 'pages' ? CORPUS.find((row) => row.id === name) : undefined;
  const head = `<title>${page?.title}</title><meta property="article:published_time" content="2025-03-04">`;
  return page && `<html><head>${head}</head><body><article><p>${page.text}</p></article></body></html>`;
}

const cardFor = ({ query, answers }) => `QUERY INTENT: ${query}
TEMPORAL INTENT: evergreen
COMPLETENESS CRITERIA:
- Does it name ${answers[0]}?
PARTIALNESS CRITERIA:
- Does it come close?
IRRELEVANCE CRITERIA:
- Is it about a namesake?`;

function settingsFor(protocol, url) {
  const api_key = '${STAND_IN_KEY}';
  const priced = { usd_per_1m_input: 1, usd_per_1m_output: 4 };
  const model = (name) => ({ use: 'openai-compatible', model: name, base_url: `${url}/v1`, api_key, ...priced });
  const searchers = ['alpha', 'beta'].map((name, at) => ({
    name,
    use: 'http',
    url: `${url}/search/${name}?q={{query}}`,
    api_key,
    usd_per_1k: 5 - at,
  }));
  const researchers = [
    { name: 'alpha', use: 'exa-research', base_url: url, api_key },
    { name: 'beta', use: 'parallel-research', base_url: url, api_key },
  ];
  const answers = ['lookup', 'agent', 'cards'].includes(protocol);
  return {
    queries: 'queries.jsonl',
    protocol,
    results: 2,
    providers: protocol === 'research' ? researchers : searchers,
    models: { ...(answers && { answer: model('writer') }), judge: model('referee') },
    pages: { allow_hosts: ['127.0.0.1'], rate_per_second: 1000 },
    ...(protocol === 'retrieval' && { grade_results: true }),
  };
}

/**
 * One loopback server that stands in for two search providers, two research vendors, the models and the web, over the
 * fictional companies of examples/demo. It keeps no state: the same request always gets the same reply. Close it yourself.
 * `intercept(request, response, usual)` sees each request first, and returns true if it has dealt with it.
 */
export async function standIn({ intercept, port = 0 } = {}) {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const chunks = await incoming.toArray().catch(() => null);
    if (!chunks) return;
    const body = Buffer.concat(chunks).toString();
    const { pathname: path, searchParams: params } = new URL(incoming.url, url);
    const request = { method: incoming.method, path, params, body, json: body ? JSON.parse(body) : undefined };
    requests.push(request);
    const reply = replyTo(request, url);
    const usual = {
      status: reply === undefined ? 404 : 200,
      headers: { 'content-type': typeof reply === 'object' ? 'application/json' : 'text/html; charset=utf-8' },
      body: typeof reply === 'object' ? JSON.stringify(reply) : (reply ?? 'Gone.'),
    };
    if (!(await intercept?.(request, response, usual))) response.writeHead(usual.status, usual.headers).end(usual.body);
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;
  return {
    url,
    requests,
    /** A project's files for one protocol, as `project()` takes them, with up to 60 queries. `settings` is laid over the usual. */
    files(protocol, { queries = 4, settings = {} } = {}) {
      const carded = (row, at) => ({ ...row, scoring_card: cardFor(row), recency_aware: at % 2 === 1 });
      const rows = QUERIES.slice(0, queries);
      return {
        'queries.jsonl': protocol === 'cards' ? rows.map(carded) : rows,
        'searchproof.yaml': { ...settingsFor(protocol, url), ...settings },
        '.env': `STAND_IN_KEY=${KEY}\n`,
      };
    },
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
