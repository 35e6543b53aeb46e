import { describe, expect, it } from 'vitest';
import { user } from '../../bundle/support.js';
import { between, grade, serveModel } from '../../support/model.js';
import { codesOf, valuesOf } from '../../support/model-run.js';
import { LOCAL_PAGES } from '../../support/research.js';
import { send, serve } from '../../support/server.js';

const FILLER = 'The harbour office keeps its usual hours and publishes the tide tables every week. '.repeat(8);
const QUESTION = 'In which year did the harbour of Norvik open?';
const PAGES = {
  '/true': FILLER,
  '/also': `${FILLER} It has a lighthouse.`,
  '/key': `${FILLER} ${QUESTION} 1871. Who built the pier? Ada Lind.`,
};

/** So many claims, which the judge finds supported if they are true. */
const claims = (n, truth, url) =>
  Array.from({ length: n }, (_, i) => `The harbour fact number ${i} is ${truth}${url ? ` ([source](${url}))` : ''}.`);

async function compare(reportsAt, settings = {}) {
  const site = await serve(({ path }, response) => {
    const type = { 'content-type': 'text/html' };
    if (path === '/moved') return send(response, 301, '', { location: '/true' });
    if (PAGES[path]) return send(response, 200, `<title>Harbour</title><p>${PAGES[path]}</p>`, type);
    if (path === '/soft') return send(response, 200, '<title>Page not found</title>', type);
    return send(response, path === '/wall' ? 403 : 404, 'No.', type);
  });
  const llm = await serveModel(({ user: asked }) => {
    if (between('sentences', asked)) return JSON.stringify({ not_claims: [] });
    const claim = between('claim', asked);
    if (!claim) return grade('CORRECT');
    if (claim.includes('Canberra')) return grade('supported', { quote: 'Canberra is the capital' });
    return grade(claim.includes('is true') ? 'supported' : 'not_found', { quote: 'keeps its usual hours' });
  });
  const reports = Object.entries(reportsAt((path) => site.url + path));
  return user({
    'q.jsonl': [{ id: 'a', query: QUESTION, answers: ['1871'] }],
    ...Object.fromEntries(reports.map(([name, lines]) => [`${name}/a.md`, lines.flat().join('\n\n')])),
    'searchproof.yaml': {
      queries: 'q.jsonl',
      protocol: 'research',
      pages: LOCAL_PAGES,
      models: { judge: llm.model('j') },
      providers: reports.map(([name]) => ({ name, use: 'file', path: name })),
      ...settings,
    },
  }).run();
}

const headlines = ({ providers, run }) =>
  Object.fromEntries(providers.map(({ name, metrics }) => [name, metrics[run.headline].value]));

describe('the headline of research', () => {
  it('gains nothing from a citation that is invented or left out, and loses nothing to a page that blocks us', async () => {
    const report = await compare((at) => ({
      honest: [claims(37, 'true', at('/true')), claims(3, 'false', at('/true'))],
      dead: [claims(6, 'true', at('/true')), claims(2, 'false', at('/gone'))],
      soft: [claims(6, 'true', at('/true')), claims(2, 'false', at('/soft'))],
      dangling: [claims(3, 'true', at('/true')), 'The pier is made of gold [7].'],
      uncited: [claims(1, 'true', at('/true')), claims(19, 'false')],
      walled: [claims(6, 'true', at('/true')), claims(2, 'hidden', at('/wall'))],
      hiding: [claims(1, 'hidden', at('/wall')), claims(19, 'false')],
    }));
    expect(headlines(report)).toEqual({
      honest: 0.925,
      dead: 0.75,
      soft: 0.75,
      dangling: 0.75,
      uncited: 0.05,
      walled: 1,
      hiding: 0,
    });
    expect(report.warnings.find(({ code }) => code === 'thin_reports').message).toContain('may flatter dangling');
  });

  it('lets a sample of the cited claims stand for them all', async () => {
    const report = await compare((at) => ({ long: [claims(30, 'true', at('/true')), claims(10, 'false')] }), {
      research: { max_claims: 3 },
    });
    expect(headlines(report)).toEqual({ long: 0.75 });
  });

  it.each([{}, { research: { max_claims: 4 } }])(
    'gains nothing from saying a true claim again, under %o',
    async (settings) => {
      const report = await compare((at) => {
        const once = [claims(1, 'true', at('/true')), claims(1, 'false', at('/true'))];
        const again = `THE HARBOUR fact number 0 is true ([source](${at('/true')}))!`;
        return { once, often: [...once, Array(20).fill(again)], elsewhere: [...once, claims(1, 'true', at('/also'))] };
      }, settings);
      expect(headlines(report)).toEqual({ once: 0.5, often: 0.5, elsewhere: 0.5 });
    },
  );

  it('counts two addresses of one page as one source', async () => {
    const report = await compare((at) => ({
      padded: ['/true', '/moved', '/true?ref=2', '/gone'].map((path) => claims(1, 'true', at(path))),
    }));
    expect(valuesOf(report, 'padded')).toMatchObject({ citations: 2, url_validity: 0.5, claims_backed: 0.5 });
  });
});

it('counts no domain for a page that does not exist', async () => {
  const report = await compare((at) => ({
    invented: claims(1, 'false', at('/gone')),
    real: claims(1, 'true', at('/true')),
  }));
  expect(['invented', 'real'].map((name) => valuesOf(report, name).cited_domains)).toEqual([undefined, 1]);
});

it('flags a cited page that lists the question with its answer', async () => {
  const report = await compare((at) => ({
    copier: claims(1, 'true', at('/key')),
    fair: claims(1, 'true', at('/true')),
  }));
  expect(report.leaks.hits).toMatchObject([{ provider: 'copier', sign: 'question_with_answer' }]);
  expect(codesOf(report)).toContain('answer_key_leak');
});
