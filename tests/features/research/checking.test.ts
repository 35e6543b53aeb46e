import { describe, expect, it } from 'vitest';
import { Review } from '../../../src/features/review/desk.js';
import { buildReport, loadRunData } from '../../../src/protocols/composed.js';
import { withStore } from '../../../src/store/store.js';
import { between, grade, serveModel } from '../../support/model.js';
import { project, providerIn } from '../../support/project.js';
import { ferryReport, LOCAL_PAGES, serveClaimJudge, serveSite } from '../../support/research.js';
import { httpProvider, serve } from '../../support/server.js';

const valuesOf = (metrics) => Object.fromEntries(Object.entries(metrics).map(([name, { value }]) => [name, value]));
const fetches = (site) => site.requests.map(({ path }) => path).filter((path) => path !== '/robots.txt');

describe('citations FILE', () => {
  it('checks just the links without a model, and makes no request with --no-fetch', async () => {
    const site = await serveSite();
    const text = `One ${site.url}/moved two ${site.url}/gone three ${site.url}/private and again ${site.url}/gone#top [4]`;
    const { json, cli } = project({ 'r.md': text, 'searchproof.yaml': { pages: LOCAL_PAGES } });
    expect((await json(['citations', 'r.md', '--no-fetch'])).citations).toHaveLength(3);
    expect(site.requests).toEqual([]);

    const audit = await json(['citations', 'r.md']);
    expect(audit.citations.map(({ status }) => status)).toEqual(['live', 'dead', 'blocked']);
    expect(audit.citations[0]).toMatchObject({ url: `${site.url}/moved`, final_url: `${site.url}/fleet` });
    expect(audit).toMatchObject({ claims: [], dangling_markers: ['4'] });
    expect(valuesOf(audit.metrics)).toMatchObject({
      citations: 3,
      citation_links: 4,
      url_validity: 1 / 2,
      urls_undecided: 1 / 3,
      url_validity_of_all: 1 / 3,
      domain_diversity: 0,
      claims_supported: null,
    });
    expect((await cli(['citations', 'r.md'])).stdout).toMatch(/URL validity\s+50.0% of 2 decided/);
  });

  it('judges each claim against its own pages, and wants a quotation that is there', async () => {
    const [site, llm] = [await serveSite(), await serveClaimJudge()];
    const settings = { pages: LOCAL_PAGES, models: { judge: [llm.model('a'), llm.model('b'), llm.model('c')] } };
    const { json } = project({ 'r.md': ferryReport(site), 'searchproof.yaml': settings });
    const { claims, metrics } = await json(['citations', 'r.md']);
    expect(claims.map(({ verdict }) => verdict)).toEqual([
      'supported',
      'supported',
      'contradicted',
      'not_found',
      'could_not_check',
      null,
    ]);
    expect(claims[1].quote).toEqual({ url: `${site.url}/history`, text: 'founded in 1962 by Ada Lind' });
    expect(claims[3].reason).toMatch(/quotation is not on the page/);
    expect(valuesOf(metrics)).toMatchObject({ claims_supported: 2 / 4, claims_checked: 4 / 5, claims_uncited: 1 / 6 });
    expect(fetches(site).sort()).toEqual(['/fleet', '/gone', '/history']);
  });

  it("follows Gemini's links only when told to, and never calls one dead", async () => {
    const site = await serveSite();
    const list = ['one', 'two', 'expired'].map(
      (token, at) => `${at + 1}. [ferry${at}.com](${site.url}/grounding-api-redirect/${token})`,
    );
    const { json, write } = project({ 'r.md': `Ships sail [cite: 1, 2, 3].\n\n**Sources:**\n${list.join('\n')}` });
    write('searchproof.yaml', { pages: LOCAL_PAGES });
    const { citations, metrics } = await json(['citations', 'r.md']);
    expect(citations.map(({ status }) => status)).toEqual(Array(3).fill('unresolved'));
    expect(valuesOf(metrics)).toMatchObject({ url_validity: null, cited_domains: 3 });
    expect(metrics.url_validity_of_all).toBeUndefined();
    expect(site.requests).toEqual([]);

    write('searchproof.yaml', { pages: LOCAL_PAGES, research: { follow_gemini_links: true } });
    expect((await json(['citations', 'r.md'])).citations).toMatchObject([
      { status: 'live', links: 2 },
      { status: 'unresolved' },
    ]);
  });

  it.each([
    ['missing.md', 'No such file'],
    ['empty.md', 'empty'],
    ['odd.json', 'no finished report'],
    ['r.pdf', 'Markdown'],
  ])('refuses %s', async (file, words) => {
    const { cli } = project({ 'empty.md': '\n', 'odd.json': { status: 'queued' }, 'r.pdf': '%PDF' });
    expect(await cli(['citations', file])).toMatchObject({ code: 2, stderr: expect.stringContaining(words) });
  });
});

describe('a comparison of saved reports', () => {
  async function setUp() {
    const site = await serveSite();
    const settings = {
      queries: 'q.jsonl',
      protocol: 'research',
      pages: LOCAL_PAGES,
      providers: [
        { name: 'full', use: 'file', path: 'full' },
        { name: 'thin', use: 'file', path: 'thin.jsonl' },
      ],
    };
    const files = project({
      'q.jsonl': [
        { id: 'a', query: 'When was it founded?', answers: ['1962'] },
        { id: 'b', query: 'Describe it.' },
      ],
      'full/a.md': ferryReport(site),
      'full/b.md': `It runs 14 vessels ([fleet](${site.url}/fleet)).`,
      'thin.jsonl': [
        { query_id: 'a', report: 'It was founded a long time ago.' },
        { query: 'Describe it.', report: 'It is large [1].', sources: [`${site.url}/private`] },
      ],
      'searchproof.yaml': settings,
    });
    return { ...files, site, settings };
  }

  it('rests on URL validity, and after a rescore with a judge on the claims, from the same pages', async () => {
    const { json, write, cli, site, settings } = await setUp();
    const links = await json(['run']);
    expect(links.run.headline).toBe('url_validity');
    expect(providerIn(links, 'full').metrics.url_validity).toMatchObject({
      value: expect.closeTo((2 / 3 + 1) / 2),
      n: 2,
    });
    // Citing nothing scores 0. A page that nobody could decide is left out.
    expect(providerIn(links, 'thin')).toMatchObject({
      trials: { empty: 1, ungraded: 1 },
      metrics: { url_validity: { value: 0, n: 1 } },
    });
    expect(links.providers.map(({ metrics }) => [metrics.accuracy.value, metrics.accuracy.n])).toEqual([
      [1, 1],
      [0, 1],
    ]);

    const llm = await serveClaimJudge();
    write('searchproof.yaml', { ...settings, models: { judge: llm.model('j') } });
    const claims = await json(['rescore', '--yes']);
    expect(claims.run.headline).toBe('claims_backed');
    expect(claims.warnings.map(({ code }) => code)).not.toContain('canary_failed');
    expect(valuesOf(providerIn(claims, 'full').metrics)).toMatchObject({
      claims_backed: (2 / 6 + 1) / 2,
      claims_supported: 3 / 5,
      claims_checked: 5 / 6,
      accuracy: 1,
      latency_p50_ms: null,
      search_cost_usd: null,
    });
    expect(fetches(site).sort()).toEqual(['/fleet', '/gone', '/history', '/private']);
    expect((await cli(['report', '--full'])).stdout).toMatch(/full +3 +1 +1 +1/);
  });

  it('reads rows from a spreadsheet, with their sources and cost', async () => {
    const { json, write, site, settings } = await setUp();
    write('rows.csv', `query_id,report,sources,cost_usd\na,It is old [2].,${site.url}/gone; ${site.url}/fleet,$0.30\n`);
    write('searchproof.yaml', { ...settings, providers: [{ use: 'file', path: 'rows.csv' }] });
    const [{ metrics, trials }] = (await json(['run'])).providers;
    expect(trials).toMatchObject({ answered: 1, error: 1 });
    expect(valuesOf(metrics)).toMatchObject({ url_validity_of_all: 1, consulted_count: 1, search_cost_usd: 0.3 });
  });

  it("takes people's word on claims and pages", async () => {
    const { json, write, path, settings } = await setUp();
    write('searchproof.yaml', { ...settings, models: { judge: (await serveClaimJudge()).model('j') } });
    await json(['run', '--yes']);
    const report = await withStore(path('.searchproof/store.db'), { create: false }, async (store) => {
      const run = await store.runs.find();
      const trials = await store.trials.summaries((await store.runs.latestScoring(run.id)).id);
      const judged = (provider) => trials.flatMap((trial) => (trial.provider === provider ? trial.facts.judged : []));
      const review = new Review(await loadRunData(store, run));
      const label = (kind, { subject }, value) => review.record({ grader: 'a', kind }, [{ subject, value }]);
      await label(
        'claim',
        judged('full').find((it) => it.label === 'not_found'),
        'supported',
      );
      await label(
        'page',
        judged('thin').find(({ kind, queued }) => kind === 'page' && queued),
        'dead',
      );
      return buildReport(store, run);
    });
    expect(providerIn(report, 'full').metrics.claims_backed.value).toBe((3 / 6 + 1) / 2);
    expect(providerIn(report, 'thin')).toMatchObject({
      trials: { ungraded: 0 },
      metrics: { url_validity: { value: 0 }, claims_backed: { value: 0, n: 2 } },
    });
  });
});

describe('check_citations', () => {
  it('checks the citations of a lookup answer, beside its accuracy', async () => {
    const site = await serveSite();
    const search = await serve(() => ({ results: [{ url: `${site.url}/fleet`, title: 'Fleet', text: 'It has 14.' }] }));
    const llm = await serveModel(({ model, user }) => {
      if (model === 'answerer') return `It runs 14 vessels [1]. It made a profit (${site.url}/gone).`;
      if (between('claim', user)) return grade('supported', { quote: 'runs 14 vessels' });
      return grade(user.includes('14 vessels') ? 'CORRECT' : 'INCORRECT');
    });
    const { json } = project({
      'q.jsonl': [{ query: 'How many vessels?', answers: ['14'] }],
      'searchproof.yaml': {
        queries: 'q.jsonl',
        check_citations: true,
        pages: LOCAL_PAGES,
        providers: [httpProvider('web', search)],
        models: { answer: llm.model('answerer'), judge: llm.model('judge') },
      },
    });
    const { metrics } = providerIn(await json(['run', '--yes']), 'web');
    expect(valuesOf(metrics)).toMatchObject({
      accuracy: 1,
      url_validity: 0.5,
      claims_supported: 1,
      claims_checked: 0.5,
    });
  });
});
