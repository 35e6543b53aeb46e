import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { rulesVerdict } from '../../src/features/answers/rules/rules.js';
import { mean } from '../../src/stats/describe.js';
import { wilson } from '../../src/stats/intervals.js';
import { correctedGap, correctedShare, FEWEST_LABELS, holmThreshold, rectify } from '../../src/stats/ppi.js';
import { seededRandom, shuffled } from '../../src/stats/random.js';
import { describeWithData, sharedData } from '../support/needs.js';
import { fromJsonl } from '../support/project.js';

const covers = ({ low, high }, truth) => low <= truth && truth <= high;
const width = ({ low, high }) => high - low;

/** The rows as predictions, of which the first `labels` have a person's label. */
const predictions = (rows, labels) =>
  rows.map(({ machine, human, query }, index) => ({
    query: query ?? `q${index}`,
    weight: 1,
    machine,
    ...(index < labels ? { human } : {}),
  }));

/** A provider of a given accuracy, seen through a judge that errs both ways. */
function simulate(random, queries, { accuracy, misses, passes }) {
  return Array.from({ length: queries }, () => {
    const human = Number(random() < accuracy);
    return { human, machine: Number(human ? random() >= misses : random() < passes) };
  });
}

describeWithData('the corrected interval on human-labelled answers', () => {
  it.each(['nq301', 'evouna'])('covers the full human figure of %s, and is narrower than the labels alone', (name) => {
    const rows = fromJsonl(readFileSync(sharedData('judged-answers', `${name}.jsonl`), 'utf8')).map((row) => ({
      machine: Number(rulesVerdict({ answers: row.gold_answers }, row.answer).correct),
      human: Number(row.human_correct),
    }));
    const truth = mean(rows.map(({ human }) => human));
    const random = seededRandom(1);
    const draws = Array.from({ length: 1000 }, () => {
      const order = shuffled(rows, random);
      const alone = wilson(order.slice(0, 100).filter(({ human }) => human).length, 100);
      return { corrected: correctedShare(rectify(predictions(order, 100))), alone };
    });
    const coverage = mean(draws.map(({ corrected }) => Number(covers(corrected, truth))));
    const [narrow, wide] = ['corrected', 'alone'].map((key) => mean(draws.map((draw) => width(draw[key]))));
    console.info(`${name}: coverage ${coverage}, mean width ${narrow.toFixed(3)} against ${wide.toFixed(3)}`);
    expect(coverage).toBeGreaterThanOrEqual(0.93);
    expect(narrow).toBeLessThan(wide);
  });
});

describe('prediction-powered inference', () => {
  it('equals the published form, with its weight on the unlabelled predictions', () => {
    const rows = simulate(seededRandom(2), 400, { accuracy: 0.7, misses: 0.2, passes: 0.1 });
    const [labelled, rest] = [rows.slice(0, 80), rows.slice(80)];
    const [f, y] = ['machine', 'human'].map((key) => mean(labelled.map((row) => row[key])));
    const lambda =
      mean(labelled.map(({ machine, human }) => (machine - f) * (human - y))) / ((1 + 80 / 320) * f * (1 - f));
    const published = lambda * mean(rest.map(({ machine }) => machine)) + y - lambda * f;
    expect(correctedShare(rectify(predictions(rows, 80))).value).toBeCloseTo(published, 10);
  });

  it.each([
    { accuracy: 0.5, misses: 0.3, passes: 0.05 },
    { accuracy: 0.8, misses: 0.15, passes: 0.05 },
    { accuracy: 0.95, misses: 0.05, passes: 0.3 },
    { accuracy: 0.6, misses: 0.04, passes: 0 },
    { accuracy: 0.7, misses: 0.5, passes: 0.5 },
    { accuracy: 0.1, misses: 0.5, passes: 0 },
  ])('holds at the fewest labels allowed: %o', (world) => {
    const random = seededRandom(3);
    const hits = Array.from({ length: 1000 }, () =>
      Number(covers(correctedShare(rectify(predictions(simulate(random, 600, world), FEWEST_LABELS))), world.accuracy)),
    );
    expect(mean(hits)).toBeGreaterThanOrEqual(0.93);
  });

  it('is the plain human figure once every answer is labelled', () => {
    const rows = simulate(seededRandom(4), 40, { accuracy: 0.7, misses: 0.3, passes: 0.1 });
    expect(correctedShare(rectify(predictions(rows, 40)))).toEqual(
      wilson(rows.filter(({ human }) => human).length, 40),
    );
  });

  it('leaves failed calls at zero, however kind people are to the rest', () => {
    const judged = predictions(Array(100).fill({ machine: 0, human: 1 }), 60);
    const failed = Array.from({ length: 100 }, (_, index) => ({
      query: `f${index}`,
      weight: 1,
      machine: 0,
      certain: true,
    }));
    expect(correctedShare(rectify([...judged, ...failed])).value).toBeCloseTo(0.5, 10);
  });

  it('seldom separates equal providers that the judge treats unequally', () => {
    const random = seededRandom(5);
    const provider = (misses) =>
      rectify(predictions(simulate(random, 300, { accuracy: 0.75, misses, passes: 0.03 }), FEWEST_LABELS));
    const alarms = Array.from({ length: 1000 }, () => Number(!covers(correctedGap(provider(0.03), provider(0.3)), 0)));
    expect(mean(alarms)).toBeLessThanOrEqual(0.06);
  });

  it('asks more of a gap when there are more pairs', () => {
    expect(holmThreshold([2.1])).toBe(2.1);
    expect(holmThreshold([2.1, 0.5, -3])).toBe(3);
    expect(holmThreshold([2.1, 0.5])).toBe(Number.POSITIVE_INFINITY);
  });
});
