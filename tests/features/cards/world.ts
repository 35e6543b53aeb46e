import { between, grade, serveModel } from '../../support/model.js';
import { project } from '../../support/project.js';
import { httpProvider, numberOf, send, serve } from '../../support/server.js';
import { article, LOOPBACK_PAGES, serveSite } from '../../support/site.js';

export const daysAgo = (days) => new Date(Date.now() - days * 86_400_000).toISOString().slice(0, 10);

export const card = ({
  asOf = daysAgo(0),
  time = 'time-sensitive',
  more = '',
} = {}) => `QUERY INTENT: The secret intent.
AS OF: ${asOf}
TEMPORAL INTENT: ${time}
${more}
COMPLETENESS CRITERIA:
- Does it meet the secret criterion?
PARTIALNESS CRITERIA:
- Does it come close?
IRRELEVANCE CRITERIA:
- Is it about a namesake?`;

export const rows = (n, extra = () => ({})) =>
  Array.from({ length: n }, (_, i) => ({ id: `q${i}`, query: `question ${i}`, scoring_card: card(), ...extra(i) }));

/**
 * Two providers, a site and scripted models. A provider's result for question `i` says "worth LEVEL", the
 * answering model repeats that, and the judge gives that level. The level "fail" is an HTTP 400.
 */
export async function world({ queries, levels = () => 'Complete', settings = {}, researcher, file = 'queries.jsonl' }) {
  const site = await serveSite({
    '/news': article(
      'Fernwick news',
      'Ada Roe leads Fernwick.',
      `<meta property="article:published_time" content="${daysAgo(10)}">`,
    ),
    '/undated': article('About', 'Fernwick builds ferries.'),
  });
  const search = await serve((request, response) => {
    const name = request.path.slice(1);
    const level = levels(name, numberOf(request));
    if (level === 'fail') return send(response, 400, { error: 'no' });
    const date = name === 'zebrafind' ? daysAgo(10) : '2001-02-03';
    const more = Array.from({ length: 10 }, (_, i) => ({
      url: `${site.url}/undated?n=${i}`,
      title: `More ${i}`,
      text: 'Ferries.',
      date,
    }));
    const first = { url: `${site.url}/news?utm_source=${name}`, title: 'News', text: `This is worth ${level}.`, date };
    return { results: [first, ...more] };
  });
  const llm = await serveModel((turn) => {
    if (turn.model === 'answerer') return `It is ${turn.user.match(/worth \w+/)}.`;
    const answer = between('answer', turn.user);
    if (answer === undefined) return researcher(turn, site);
    const level = answer.match(/worth (\w+)/)?.[1] ?? (answer.includes('Canberra') ? 'Complete' : 'Irrelevant');
    return grade(level, { questions: { C1: level === 'Complete' } });
  });
  const all = {
    queries: file,
    pages: LOOPBACK_PAGES,
    providers: ['zebrafind', 'yakseek'].map((name) => httpProvider(name, search, { usd_per_1k: 5 })),
    models: { answer: llm.model('answerer'), judge: llm.model('judge', { usd_per_1m_input: 0, usd_per_1m_output: 0 }) },
    ...settings,
  };
  const user = project({ [file]: queries, 'searchproof.yaml': all });
  return { user, site, search, llm, set: (changes) => user.write('searchproof.yaml', { ...all, ...changes }) };
}

export const codes = (report) => report.warnings.map(({ code }) => code);
