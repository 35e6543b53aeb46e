import { expect, test } from 'vitest';
import { exportBundle } from '../../../src/bundle/export.js';
import { verifyBundle } from '../../../src/bundle/verify.js';
import { Review } from '../../../src/features/review/desk.js';
import { report as reportOf } from '../../../src/index.js';
import { loadRunData } from '../../../src/protocols/composed.js';
import { renderReport } from '../../../src/protocols/render.js';
import { between, grade } from '../../support/model.js';
import { bench, codesOf, fairJudge, isCanary, valuesOf } from '../../support/model-run.js';

const queries = [
  { id: 'b', query: 'Which countries?', answer_set: ['Belgium', ['Netherlands', 'Holland'], 'Luxembourg'] },
];
const HITS = { full: ['Belgium', 'Holland', 'Luxembourg'], flawed: ['Belgium', 'France', 'Spain', 'Holland'] };
const writer = ({ user }) => [...user.matchAll(/<text>(.*?)<\/text>/g)].map(([, text]) => text).join(', ');

function listing(models, more) {
  const find = ({ path }, response) => {
    const texts = HITS[path.slice(1)];
    if (!texts) return void response.writeHead(500).end('Down.');
    return { results: texts.map((text) => ({ url: `https://example.com/${text}`, title: 'Page', text })) };
  };
  return bench({ queries, providers: ['full', 'flawed', 'down'], find, models, ...more });
}

/** Has a person give each answer the grade that `gradeOf` names, and gives the report. */
async function labelled(world, gradeOf) {
  await world.run();
  await world.inStore(async (store, latest) => {
    const [review, sitting] = [new Review(await loadRunData(store, latest)), { grader: 'ada' }];
    const items = await review.next(sitting, 100);
    await review.record(
      sitting,
      items.map(({ subject, fields }) => ({ subject, value: gradeOf(fields.at(-1).text) })),
    );
    await exportBundle(store, latest, world.path('bundle'), { withhold: true });
  });
  expect((await verifyBundle(world.path('bundle'))).faults).toEqual([]);
  return reportOf({ config: world.path('searchproof.yaml') });
}

function itemJudge(turn) {
  if (isCanary(turn)) return fairJudge(turn);
  const answer = between('answer', turn.user);
  const flawed = turn.user.includes('France');
  if (answer === undefined)
    return grade(flawed ? 'INCORRECT' : 'CORRECT', { first_results: flawed ? [1, 4, 0] : ['1', '2', '3'] });
  // The grade contradicts the items, and the items decide.
  return flawed ? grade('CORRECT', { found: [1, 2], extra: ['France', 'Spain'] }) : grade('CORRECT');
}

test.each([
  ['the rules', { writer }],
  ['a model', { writer, referee: itemJudge }],
])('a list is scored by item by %s, and accuracy stays strict', async (_, models) => {
  const report = await (await listing(models)).run();
  expect(valuesOf(report, 'full')).toMatchObject({ accuracy: 1, set_f1: 1, 'ar@1': 1 / 3, 'ar@10': 1 });
  expect(valuesOf(report, 'flawed')).toMatchObject({
    accuracy: 0,
    set_precision: 0.5,
    set_recall: 2 / 3,
    set_f1: 4 / 7,
    'ar@10': 2 / 3,
  });
  expect(valuesOf(report, 'down')).toMatchObject({ accuracy: 0, set_precision: 0, set_f1: 0, 'ar@10': 0 });
  expect(report.lists.mistakes).toEqual([
    { query_id: 'b', provider: 'flawed', missing: ['Luxembourg'], extra: ['France', 'Spain'] },
  ]);
  expect(await renderReport(report, 'md')).toContain('Missing: "Luxembourg". Extra: "France" and "Spain".');
});

test('a judge that fails a list without saying which items leaves it ungraded', async () => {
  const referee = (turn) => (turn.user.includes('France') ? grade('INCORRECT') : itemJudge(turn));
  const report = await (await listing({ writer, referee })).run();
  expect(valuesOf(report, 'flawed').accuracy).toBeNull();
  expect(valuesOf(report, 'flawed').set_f1).toBeUndefined();
});

test("a list's figures follow a person who overrules the judge, and stand where they agree", async () => {
  const report = await labelled(await listing({ writer }), (answer) =>
    answer.includes('France') ? 'CORRECT' : 'INCORRECT',
  );
  expect(valuesOf(report, 'flawed')).toMatchObject({ accuracy: 1, set_precision: 1, set_recall: 1, set_f1: 1 });
  expect([valuesOf(report, 'full').accuracy, valuesOf(report, 'full').set_f1]).toEqual([0, undefined]);
  expect(report.lists.mistakes).toEqual([]);
  expect(report.warnings.find(({ code }) => code === 'lists_overruled').message).toContain('1 list of full');
  const agreed = await labelled(await listing({ writer }), (answer) =>
    answer.includes('France') ? 'INCORRECT' : 'CORRECT',
  );
  expect(valuesOf(agreed, 'flawed').set_f1).toBe(4 / 7);
  expect(codesOf(agreed)).not.toContain('lists_overruled');
});

test('with no answering model, the score is the share of items that the hits hold', async () => {
  const report = await (await listing({})).run();
  expect([report.run.headline, valuesOf(report, 'flawed')['ar@10']]).toEqual(['ar@10', 2 / 3]);
});

test('the rules say so where they pass an answer without checking answer_must_contain', async () => {
  const rows = [{ id: 'a', query: 'Which country?', answers: ['Belgium'], answer_must_contain: ['the year'] }];
  const world = await listing({ writer }, { queries: rows, providers: ['full'] });
  const report = await world.run();
  expect(report.warnings.find(({ code }) => code === 'aspects_unchecked').message).toMatch(/1 query.*"a"/);
  expect(report.people.kinds[0].queued).toBe(1);
  expect((await world.stored())[0].detail.answerReason).toContain('cannot check answer_must_contain');
  expect(valuesOf(report, 'full')).toMatchObject({ accuracy: 1, accuracy_at_least: 0 });
  expect(valuesOf(await labelled(world, () => 'CORRECT'), 'full').accuracy_at_least).toBeUndefined();
  const judged = await listing({ writer, referee: fairJudge }, { queries: rows, providers: ['full'] });
  expect(codesOf(await judged.run())).not.toContain('aspects_unchecked');
});
