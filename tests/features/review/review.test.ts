import { readFileSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import { describe, expect, it } from 'vitest';
import { toCsv } from '../../../src/render/csv.js';
import { between, grade } from '../../support/model.js';
import { project, providerIn } from '../../support/project.js';
import { httpProvider, numberedQueries, numberOf, results, serve } from '../../support/server.js';
import { card, rows, world } from '../cards/world.js';
import { answerIn, codesOf, opposite, study, truth } from './study.js';

const [ann, bob] = [{ grader: 'ann' }, { grader: 'bob' }];
const answers = (report) => report.people.kinds[0];
const subjects = (items) => items.map(({ subject }) => subject);

describe('review in the terminal', () => {
  it('is blind, takes one key a grade, undoes, and goes on where it stopped', async () => {
    const run = await study(30, { guidelines: 'how.md', files: { 'how.md': 'A paraphrase is fine.' } });
    const [items, { choices }] = await run.reviewing(async (review) => [await review.next(ann, 20), review.rubric()]);
    const key = (value) => choices.find((choice) => choice.value === value).key;
    const keys = items.map((item) => key(truth(item)));

    const first = await run.cli(['review', '--grader', 'Ann'], {
      input: `${key(opposite(items[0]))}u${keys.slice(0, 5).join('\n')}q`,
    });
    expect(first.stdout).toContain('A paraphrase is fine.');
    expect(first.stdout + JSON.stringify(items)).not.toMatch(/literal\b(?! )|wordy|gold answers\./);
    expect(first.stderr).toContain('ann graded 5 answers');
    expect(codesOf(await run.report())).toContain('judge_unchecked');

    const second = await run.cli(['review', '--grader', 'ann'], { input: `${keys.slice(5).join('')}${keys[0]}` });
    expect([second.code, second.stderr]).toEqual([0, expect.stringContaining('ann graded 15 answers')]);
    const report = await run.report();
    const missed = items.filter((item) => answerIn(item).includes('paraphrase')).length;
    expect(answers(report)).toMatchObject({
      graders: ['ann'],
      labelled: 20,
      sampled: 20,
      judge: { n: 20, agreement: { value: 1 - missed / 20 } },
    });
    expect(answers(report).judge.confusion.counts[1][0]).toBe(missed);
    expect(answers(report).disagreements).toHaveLength(missed);
    expect(codesOf(report)).toContain('judge_disagrees');
    expect(codesOf(report)).not.toContain('judge_unchecked');
    expect(providerIn(report, 'wordy').metrics.accuracy.value).toBeCloseTo((6 + missed) / 30);
  });
});

describe('two graders', () => {
  it('get the same sample, and their disagreements wait to be settled', async () => {
    const run = await study(30);
    const items = await run.grade(ann, 20);
    expect(await run.grade(bob, 20, (item, index) => (index < 2 ? opposite(item) : truth(item)))).toEqual(items);
    const disputed = await run.report();
    expect(answers(disputed)).toMatchObject({
      unsettled: 2,
      between_graders: [{ a: 'ann', b: 'bob', n: 20, agreement: { value: 0.9 } }],
    });
    expect(codesOf(disputed)).toContain('unsettled');

    const [settled] = await run.grade({ grader: 'cy', pile: 'disagreements' }, 2, opposite);
    expect(settled.grades.map(({ grader }) => grader)).toEqual(['ann', 'bob']);
    const after = answers(await run.report());
    expect(after).toMatchObject({ unsettled: 0, between_graders: [{ agreement: { value: 0.9 } }] });
    const isListed = (report) => report.disagreements.some((item) => answerIn(item) === answerIn(settled));
    expect(isListed(after)).toBe(!isListed(answers(disputed)));

    await run.reviewing(async (review) => {
      await review.undo({ grader: 'cy' });
      expect((await review.progress(ann)).left.disagreements).toBe(1);
      expect(subjects(await review.next({ grader: 'di', ungraded: true }, 99))).toEqual(
        subjects(await review.next(ann, 99)),
      );
    });
  });
});

describe("a panel's splits", () => {
  it('wait in the queue, and their labels override without counting as a sample', async () => {
    const accepting =
      (pattern) =>
      ({ user }) =>
        grade(pattern.test(between('answer', user)) ? 'CORRECT' : 'INCORRECT');
    const strict = accepting(/answer/);
    const run = await study(10, { judges: { one: strict, two: strict, three: accepting(/answer|paraphrase/) } });
    expect(answers(run.first).queued).toBe(8);
    expect(await run.grade({ ...ann, pile: 'queue' }, 99)).toHaveLength(8);
    const report = await run.report();
    expect(answers(report)).toMatchObject({ queued: 0, labelled: 8, sampled: 0, judge: null });
    expect(providerIn(report, 'wordy').metrics.accuracy.value).toBe(1);
    expect(codesOf(report)).toContain('judge_unchecked');
  });
});

describe('guidelines', () => {
  it('start a new series when they change, in which the old labels do not count', async () => {
    const run = await study(10, { guidelines: 'how.md', files: { 'how.md': 'Be kind.\n' } });
    await run.grade(ann, 20);
    run.write('how.md', 'Be kind.\r\n');
    const same = await run.json(['rescore', '--yes']);
    expect([same.run.series, answers(same).labelled]).toEqual([run.first.run.series, 18]);

    run.write('how.md', 'Be strict.');
    expect(await run.cli(['review'])).toMatchObject({ code: 2, stderr: expect.stringContaining('rescore') });
    const changed = await run.json(['rescore', '--yes']);
    expect(changed.run.series).not.toBe(same.run.series);
    expect(answers(changed).labelled).toBe(0);
    expect(codesOf(changed)).toContain('other_guidelines');
  });
});

describe('a sheet', () => {
  it('goes out blind and comes back in any order, whole or not at all', async () => {
    const run = await study(30);
    await run.cli(['review', '--export', 'sheet.csv', '--count', '25']);
    expect((await run.cli(['review', '--export', 'sheet.csv'])).code).toBe(2);
    const text = readFileSync(run.path('sheet.csv'), 'utf8');
    expect(text).not.toMatch(/literal|wordy|CORRECT/);
    const [header, ...rows] = parse(text);
    expect(rows).toHaveLength(25);
    const filled = rows.map((row, index) =>
      row.with(-1, index === 3 || index > 20 ? '' : truth({ fields: [{ text: row.at(-2) }] }).toLowerCase()),
    );
    const readBack = (content) => {
      run.write('sheet.csv', toCsv([header, ...content]));
      return run.cli(['review', '--import', 'sheet.csv', '--grader', 'ann']);
    };

    const bad = await readBack([filled[0], filled[1].with(-1, 'maybe'), filled[2].with(0, 'oops')]);
    expect(bad.code).toBe(2);
    expect(bad.stderr).toMatch(/"maybe" is no grade[\s\S]*"item" cell/);
    expect(answers(await run.report()).labelled).toBe(0);

    expect((await readBack(filled.toReversed())).stderr).toContain('Stored 20 grades by ann. 5 rows were blank.');
    expect(answers(await run.report())).toMatchObject({ labelled: 20, sampled: 20 });
    const [next] = await run.reviewing((review) => review.next(ann));
    expect(rows[21][0]).toContain(next.subject);
  });
});

describe('passages', () => {
  it('are graded from 0 to 3 with flags, by keys or on a sheet, and get a weighted kappa', async () => {
    const search = await serve((request) => results(numberOf(request)));
    const run = project({
      'queries.jsonl': numberedQueries(10),
      'searchproof.yaml': {
        queries: 'queries.jsonl',
        grade_results: true,
        results: 2,
        providers: [httpProvider('one', search)],
      },
    });
    await run.json(['run', '--yes']);
    const [header, ...rows] = parse((await run.cli(['review', '--export', '-'])).stdout);
    const holds = rows.map((row) => row.join().includes('It is answer'));
    const { stdout } = await run.cli(['review', '--grader', 'ann'], {
      input: `tt${holds.map((it) => (it ? 3 : 1)).join('')}`,
    });
    expect(stdout).toContain('stale: no');
    expect(stdout).toMatch(/\[0\] useless +\[1\] marginal +\[2\] relevant +\[3\] supports/);
    expect(stdout).toContain('[a] states answer');
    expect(stdout).not.toContain('3: supports');
    run.write(
      'sheet.csv',
      toCsv([
        header,
        ...rows.map((row, at) => row.with(header.indexOf('grade'), holds[at] ? '3.0' : '1.0').with(-1, 'FALSE')),
      ]),
    );
    await run.cli(['review', '--import', 'sheet.csv', '--grader', 'bob']);
    await run.cli(['review', '--add-page', 'https://three.example/', '--query', 'q0']);

    const report = await run.json(['report']);
    const { judge, between_graders } = report.people.kinds[0];
    expect([judge.agreement.value, between_graders[0].n, between_graders[0].kappa.value]).toEqual([0.5, 20, 1]);
    expect(judge.kappa.value).toBeCloseTo(1 / 3);
    expect(judge.weighted_kappa.value).toBeCloseTo(6 / 7);
    expect(providerIn(report, 'one').metrics['recall@2'].value).toBeCloseTo(0.95);
  });
});

describe('a card', () => {
  it("is found in the queue, and corrected in the grader's editor", async () => {
    const { user, llm } = await world({
      queries: rows(1, () => ({ scoring_card: card({ more: 'REFERENCE ANSWER: $2 million' }) })),
    });
    await user.json(['run', '--yes']);
    user.write(
      'edit.cjs',
      "const fs = require('fs'), file = process.argv[2]; fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace('2 million', '7 million'));",
    );
    const env = { EDITOR: `"${process.execPath}" edit.cjs` };
    expect((await user.cli(['review', '--queue', '--grader', 'ann'], { input: 'ey', env })).stderr).toContain(
      'graded 1 card',
    );
    await user.json(['rescore', '--yes']);
    expect(llm.asked.at(-1).user).toContain('$7 million');
  });
});

describe('the random sample', () => {
  it('does not hold labels that a grader picked out by skipping', async () => {
    const run = await study(30);
    await run.grade(ann, 54, (item) => (answerIn(item).includes('blunder') ? 'INCORRECT' : null));
    expect(answers(await run.report()).labelled).toBe(12);
    expect(answers(await run.report()).sampled).toBeLessThan(4);
  });
});
