import { parseHTML } from 'linkedom';
import { expect, test } from 'vitest';
import { exportBundle } from '../../../src/bundle/export.js';
import { verifyBundle } from '../../../src/bundle/verify.js';
import { Review } from '../../../src/features/review/desk.js';
import { report as reportOf, run, trials } from '../../../src/index.js';
import { loadRunData, reportOn } from '../../../src/protocols/composed.js';
import { renderReport } from '../../../src/protocols/render.js';
import { talliesOf } from '../../../src/report/tallies.js';
import { between, grade, serveModel } from '../../support/model.js';
import { codesOf, fairJudge, valuesOf } from '../../support/model-run.js';
import { serveJobs } from '../../support/research.js';
import { bare, byQuality, duelling, outputs, preferring, winner } from './world.js';

const ranked = (provider, n) => `Of quality ${{ alpha: 3, beta: 2 }[provider] ?? 1}, on ${n}.`;
const preferences = (report) => report.providers.map(({ metrics }) => metrics.preference.value);
const readings = (world) => world.judged('referee', 'output_a');

test('bare questions get a verdict on preference, from both orders of each pair, blind', async () => {
  const world = await duelling({ says: ranked, queries: bare(30) });
  const report = await world.run();
  expect(report.run.headline).toBe('preference');
  expect(preferences(report)).toEqual([1, 0]);
  expect(report.verdicts[0]).toMatchObject({ pick: 'alpha', status: 'settled', left_out: [] });
  expect(report.pairs[0]).toMatchObject({ winner: 'alpha', test: 'permutation' });
  expect(report.comparisons.head_to_head).toMatchObject([{ a: 'alpha', b: 'beta', wins: 30, ties: 0, losses: 0 }]);
  expect(report.comparisons.first_position).toMatchObject({ value: 0.5, n: 60 });
  expect(codesOf(report)).toContain('preference_only');
  expect(codesOf(report)).not.toContain('length_bias');
  expect(await renderReport(report, 'text')).toContain('A preference is not correctness');
  // Nothing is judged by criteria that the rows do not have, and a lost comparison is no failed task.
  expect(world.llm.askedOf('referee')).toHaveLength(62);
  expect(report).toMatchObject({ policies: [] });
  expect(report.misses).toBeUndefined();
  expect(valuesOf(report, 'alpha').cost_per_success_usd).toBeUndefined();
  expect(JSON.stringify(readings(world).map(({ messages }) => messages))).not.toMatch(/alpha|beta/);
  expect((await world.stored())[0].detail.duelReasons[0].sort()).toEqual([
    'With alpha as A: It is 3 against 2.',
    'With beta as A: It is 2 against 3.',
  ]);

  await world.rescore();
  expect(world.llm.askedOf('referee')).toHaveLength(62);
  const priced = await reportOf({ config: world.path('searchproof.yaml'), decision: { wrong_answer_usd: 1 } });
  expect(valuesOf(priced, 'beta').cost_with_failures_usd).toBeUndefined();
  expect(codesOf(priced)).toContain('no_failures_to_price');
});

test('a judge that always says "A" gives no winner, and is called out', async () => {
  const world = await duelling({ says: ranked, queries: bare(30), judge: () => winner('A') });
  const report = await world.run();
  expect(preferences(report)).toEqual([0.5, 0.5]);
  expect(report.pairs[0].winner).toBeNull();
  const lenient = await reportOf({ config: world.path('searchproof.yaml'), decision: { margin_points: 30 } });
  expect(lenient.verdicts[0]).toMatchObject({ status: 'open', reason: expect.stringContaining('failed its canaries') });
  expect(report.comparisons.first_position.value).toBe(1);
  expect(codesOf(report)).toEqual(expect.arrayContaining(['position_bias', 'canary_failed']));
});

test('an error loses to any answer and equal outputs tie, with no call', async () => {
  const says = (provider, n) => [provider === 'alpha' ? 'Wrong.' : null, 'The same.', null][n];
  const world = await duelling({ says, queries: bare(3) });
  const report = await world.run();
  expect(report.comparisons.head_to_head).toMatchObject([{ wins: 1, ties: 1, losses: 0, both_failed: 1 }]);
  expect(preferences(report)).toEqual([0.5, 0.5 / 3]);
  expect(readings(world)).toEqual([]);
});

test.each([
  [2, 2],
  [4, 8],
  [8, 16],
])('%i providers take %i calls a query, as the plan says', async (size, calls) => {
  const providers = Array.from({ length: size }, (_, at) => `p${at}`);
  const world = await duelling({ providers, queries: bare(2), says: (name, n) => `${n} quality ${name[1]}` });
  const { plan, report } = await run({ config: world.path('searchproof.yaml'), approve: () => true });
  expect(plan.calls.find(({ purpose }) => purpose === 'judge').calls).toBe(2 * calls);
  expect(readings(world)).toHaveLength(2 * calls);
  expect([preferences(report)[0], preferences(report).at(-1)]).toEqual([0, 1]);
});

test('a win that length alone would explain is warned of, and one that holds at any length is not', async () => {
  const says = (provider, n) => ranked(provider, n) + ((provider === 'alpha') === n % 5 > 0 ? ' More.'.repeat(9) : '');
  const byLength = await (await duelling({ says, queries: bare(30), judge: preferring((text) => text.length) })).run();
  expect(byLength.comparisons.longer_text.value).toBe(1);
  expect(byLength.verdicts[0].break_even).toEqual([]);
  expect(byLength.warnings.find(({ code }) => code === 'length_bias').message).toMatch(
    /alpha is preferred to beta.*80.0%/,
  );
  expect(codesOf(await (await duelling({ says, queries: bare(30) })).run())).not.toContain('length_bias');
});

test('a panel goes by its majority, and a comparison that cannot be read is left for a person', async () => {
  const garbled = (turn) => (turn.user.includes('question 1') ? 'Hm.' : byQuality(turn));
  const models = { referee: byQuality, second: garbled, biased: () => winner('A') };
  const world = await duelling({ says: ranked, models });
  const report = await world.run();
  const split = (await world.stored()).find(({ queryId }) => queryId === 'q1');
  expect(split.detail.duelReasons[0].join()).toMatch(/could be read. For B: It is 2 against 3. For A: Scripted./);
  expect(report.comparisons.head_to_head).toMatchObject([{ wins: 3, ties: 0, ungraded: 1 }]);
  expect(report.providers[1].trials).toMatchObject({ answered: 3, ungraded: 1 });
});

test.each([
  ['as the headline', {}],
  ['beside accuracy', { answers: ['quality'] }],
])('nobody wins %s by comparisons that could not be read', async (_, gold) => {
  // The judge cannot be read wherever beta would lose, which is on most of the traffic.
  const says = (provider, n) => `Of quality ${provider === 'alpha' ? 3 : n < 32 ? 5 : 1}, on ${n}.`;
  const judge = (turn) => {
    if (!turn.user.includes('<output_a>')) return fairJudge(turn);
    return turn.user.includes('quality 1') ? 'Hm.' : byQuality(turn);
  };
  const queries = bare(35).map((row, n) => ({ ...row, ...gold, weight: n < 32 ? 1 : 20 }));
  const report = await (await duelling({ says, judge, queries })).run();
  expect(report.comparisons.pairs[0]).toMatchObject({ n: 32, winner: null });
  expect(report.verdicts[0].status).toBe('open');
});

test("the HTML report quotes a few of the judge's reasons as text, unless texts are withheld", async () => {
  const says = (provider, n) => `Of quality ${provider === 'beta' ? 1 : n > 0 ? 2 : 0}, on ${n}.`;
  const judge = (turn) => winner(JSON.parse(byQuality(turn)).winner, `<img src=x> ${'Long. '.repeat(500)}`);
  const world = await duelling({ says, judge, queries: bare(8) });
  await world.run();
  const pageOf = (store, latest) =>
    loadRunData(store, latest).then(async (data) => renderReport(await reportOn(data), 'html', undefined, data));
  const { document } = parseHTML(await world.inStore(pageOf));
  const rows = [...document.querySelectorAll('#reasons tbody tr')].map(({ textContent }) => textContent);
  expect(rows.map((row) => row.match(/^\w+ wins/)[0])).toEqual([...Array(3).fill('alpha wins'), 'beta wins']);
  expect(rows[3]).toMatch(/question 0With \w+ as A: <img src=x> Long.{1,900}$/);
  expect(document.querySelectorAll('#reasons img').length).toBe(0);

  await world.inStore((store, latest) => exportBundle(store, latest, world.path('bundle'), { withhold: true }));
  await world.cli(['import', 'bundle', '--store', 'reader.db']);
  const { stdout } = await world.cli(['report', '--store', 'reader.db', '--format', 'html']);
  expect(stdout).toContain('Head to head');
  expect(stdout).not.toMatch(/Long\.|question 0|id="reasons"/);
});

test('hit lists are compared with their addresses, less what names the vendor', async () => {
  const world = await duelling({ says: ranked, settings: { protocol: 'retrieval' } });
  expect(preferences(await world.run())).toEqual([1, 0]);
  expect(between('url', outputs(readings(world)[0])[0])).toBe('https://example.com/');
  expect(world.llm.askedOf('writer')).toEqual([]);
});

test('research reports are compared without their references', async () => {
  const reportOn = (quality) => ({
    status: 'completed',
    output: { text: `Of quality ${quality} [1].\n\n## Sources\n1. http://127.0.0.1:1/${quality}` },
  });
  const vendors = await Promise.all([1, 2].map((quality) => serveJobs(() => reportOn(quality))));
  const providers = vendors.map(({ url }, at) => ({
    name: `r${at}`,
    use: 'exa-research',
    base_url: url,
    api_key: 'test-key',
  }));
  const judge = (turn) => (turn.user.includes('<output_a>') ? byQuality(turn) : grade('not_found', { not_claims: [] }));
  const world = await duelling({ queries: bare(1), judge, settings: { providers } });
  expect(preferences(await world.run())).toEqual([0, 1]);
  expect(readings(world)[0].user).not.toContain('127.0.0.1');
});

test('with criteria, preference stands beside accuracy, which is also given on the rows with gold', async () => {
  const queries = bare(4).map((row, n) => (n < 2 ? { ...row, answers: ['quality 2'] } : row));
  const judge = (turn) => {
    if (turn.user.includes('<output_a>')) return byQuality(turn);
    return turn.user.includes('<evidence>') ? grade('CORRECT') : fairJudge(turn);
  };
  const report = await (await duelling({ says: ranked, queries, judge })).run();
  expect(report.run.headline).toBe('accuracy');
  expect(valuesOf(report, 'alpha')).toMatchObject({ preference: 1, accuracy: 0.5, accuracy_on_gold: 0 });
  expect(valuesOf(report, 'beta')).toMatchObject({ preference: 0, accuracy: 1, accuracy_on_gold: 1 });
  expect(report.comparisons.pairs[0]).toMatchObject({ n: 4, a_only: 4, test: 'permutation' });
  expect(codesOf(report)).not.toContain('preference_only');
});

test('people compare the same pairs blind, their word counts, and the bundle verifies', async () => {
  const world = await duelling({ says: ranked, queries: bare(4).map((row) => ({ ...row, time_sensitive: true })) });
  await world.run();
  await world.inStore(async (store, latest) => {
    const review = new Review(await loadRunData(store, latest));
    const sitting = { kind: 'comparisons', grader: 'ada' };
    const items = await review.next(sitting, 10);
    expect(items).toHaveLength(4);
    expect(items[0].evidence).toMatchObject([{ name: 'Asked on' }]);
    expect(JSON.stringify(items)).not.toMatch(/alpha|beta/);
    const choiceOn = ({ fields: [query, a] }) =>
      query.text === 'question 0' ? 'TIE' : a.text.includes('quality 3') ? 'A' : 'B';
    await review.record(
      sitting,
      items.map((item) => ({ subject: item.subject, value: choiceOn(item) })),
    );
    for (const withhold of [false, true]) {
      await exportBundle(store, latest, world.path(`bundle-${withhold}`), { withhold });
      expect((await verifyBundle(world.path(`bundle-${withhold}`))).faults).toEqual([]);
    }
  });
  const report = await reportOf({ config: world.path('searchproof.yaml') });
  expect(preferences(report)).toEqual([0.875, 0.125]);
  expect(report.people.kinds[0]).toMatchObject({ kind: 'comparison', judge: { n: 4, agreement: { value: 0.75 } } });
  const rows = await trials({ config: world.path('searchproof.yaml') });
  expect(new Set(rows.map(({ decided_by }) => decided_by))).toEqual(new Set(['person']));
});

test('no other tally takes the name of the comparisons, or its links would open those', async () => {
  const world = await duelling({ says: ranked });
  await world.run();
  await world.inStore(async (store, latest) => {
    const names = talliesOf(await loadRunData(store, latest)).map(({ name }) => name);
    expect(names).toEqual([...new Set(names)]);
  });
});

test('with no judge, it says what is needed before it searches', async () => {
  const world = await duelling({ says: ranked, models: {} });
  await expect(world.run()).rejects.toThrow('Comparing needs a model that judges');
  expect(world.search.requests).toEqual([]);
});

test("bare questions and a model's key are enough for a verdict, and without a key the plan says what is needed", async () => {
  const world = await duelling({ says: ranked, queries: bare(30) });
  const llm = await serveModel((turn) =>
    turn.user.includes('<output_a>') ? byQuality(turn).replace(/"([AB])"/, '"Output $1"') : between('text', turn.user),
  );
  world.change({ models: undefined, compare: undefined });
  expect((await world.cli(['run', '--dry-run'])).stderr).toContain("export a model's key");
  const env = { OPENAI_API_KEY: 'a-test-key', OPENAI_BASE_URL: `${llm.url}/v1` };
  // A key that happens to be set changes nothing for settings that ask for no model.
  const before = await world.json(['run', '--dry-run'], { env });
  expect([before.protocol, ...new Set(before.calls.map(({ purpose }) => purpose))]).toEqual(['retrieval', 'search']);
  world.change({ models: undefined });
  const report = await world.json(['run', '--yes'], { env });
  expect([report.run.headline, report.verdicts[0].pick]).toEqual(['preference', 'alpha']);
  await world.cli(['export', '--format', 'bundle', '-o', 'bundle']);
  expect((await verifyBundle(world.path('bundle'))).faults).toEqual([]);
});
