// A project whose providers return given hits, whose answering model repeats the first of them, and whose judge is under test.
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';

const ROOT = join(import.meta.dirname, '../..');
const DATA = process.env.SEARCHPROOF_TEST_DATA ?? join(ROOT, '../shared/data');

const parseLines = (lines) => lines.trim().split('\n').map(JSON.parse);
export const dataRows = (file) => parseLines(readFileSync(join(DATA, file), 'utf8'));
export const completion = (content) => JSON.stringify({ choices: [{ message: { content }, finish_reason: 'stop' }] });
export const between = (tag, text) => text.match(new RegExp(`<${tag}>\\n?(.*?)\\n?</${tag}>`, 's'))?.[1];

/** The same numbers on every machine. */
export function seeded(seed) {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

export const shuffled = (rows, random) =>
  rows
    .map((row) => [random(), row])
    .sort(([a], [b]) => a - b)
    .map(([, row]) => row);

/** A share with its 95% Wilson interval. */
export function share(hits, n) {
  const [centre, half] = [hits + 1.92, 1.96 * Math.sqrt((hits * (n - hits)) / n + 0.96)];
  const [low, high] = [centre - half, centre + half].map((bound) => Math.round((100 * bound) / (n + 3.84)));
  return `${hits} of ${n}, ${Math.round((100 * hits) / n)}% (${low} to ${high})`;
}

/**
 * `judge(request)` gives the body of a chat completion. `hits` maps each provider to its hits by query.
 * `work` gets `cli(...args)`, which gives the lines of JSON that a command prints, and the judge's requests so far.
 */
export async function withProject({ rows, hits = {}, settings = {}, judge }, work) {
  const asked = [];
  const server = createServer(async (request, response) => {
    const body = JSON.parse(await text(request));
    const user = body.messages?.at(-1).content;
    response.setHeader('content-type', 'application/json');
    if (!body.model) return response.end(JSON.stringify({ results: hits[request.url.slice(1)].get(body.query) }));
    if (body.model === 'echo') return response.end(completion(between('text', user)));
    asked.push(body);
    response.end(await judge(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;
  const model = (name) => ({ use: 'openai-compatible', model: name, base_url: url, timeout_seconds: 7200 });
  const provider = (name) => ({
    name,
    use: 'http',
    url: `${url}/${name}`,
    method: 'POST',
    body: { query: '{{query}}' },
    hits: { path: 'results' },
  });
  const folder = mkdtempSync(join(tmpdir(), 'searchproof-'));
  const models = { answer: model('echo'), judge: { ...model('judge'), concurrency: 4, max_output_tokens: 150 } };
  const all = { queries: 'rows.jsonl', providers: Object.keys(hits).map(provider), models, ...settings };
  writeFileSync(join(folder, 'searchproof.yaml'), JSON.stringify(all));
  writeFileSync(join(folder, 'rows.jsonl'), rows.map((row) => JSON.stringify(row)).join('\n'));
  const cli = async (...args) => {
    const options = { cwd: folder, maxBuffer: 2 ** 28 };
    const running = promisify(execFile)(process.execPath, [join(ROOT, 'dist/cli.js'), ...args], options);
    const { stdout } = await running.catch((error) => {
      // A command that leaves work pending, as when the judge keeps failing, still reports on the rest.
      if (error.code !== 3) throw error;
      console.log(`  stopped early, so the figures cover only a part: ${error.stderr.trim().split('\n').at(-1)}`);
      return error;
    });
    return args.includes('--json') ? JSON.parse(stdout) : parseLines(stdout);
  };
  try {
    return await work(cli, asked);
  } finally {
    server.close();
    rmSync(folder, { recursive: true });
  }
}

/** Naming the one-hit prompt as one's own has each hit judged by itself. */
export const ONE_BY_ONE = { prompts: { recall: join(ROOT, 'prompts/recall.md') } };

/**
 * Questions of corpus-qa with each provider's hits: the paragraph that the question was written on, at the rank that
 * `rankOf(provider)` draws (0 leaves it out), among others that lack the answer. Those of the same article are likelier.
 */
export function plantedHits(size, providers, depth, rankOf, random) {
  const corpus = dataRows('corpus-qa/en/corpus.jsonl');
  const sample = shuffled(dataRows('corpus-qa/en/queries.jsonl'), random).slice(0, size);
  const hits = Object.fromEntries(providers.map((name) => [name, new Map()]));
  const truth = new Map();
  for (const { id, query, answers, acceptable_sources } of sample) {
    const source = corpus.find(({ url }) => url === acceptable_sources[0]);
    const others = shuffled(corpus, random).filter(({ text }) => !text.includes(answers[0]));
    const near = others.sort((a, b) => (b.title === source.title) - (a.title === source.title)).slice(0, 2 * depth);
    for (const name of providers) {
      const [list, rank] = [shuffled(near, random).slice(0, depth), rankOf(name)];
      hits[name].set(query, rank ? list.with(rank - 1, source) : list);
      truth.set(`${id} ${name}`, rank || null);
    }
  }
  return { rows: sample.map(({ id, query, answers }) => ({ id, query, answers })), hits, truth };
}
