// Gaps in the grading are seldom random: a judge that fails on a hit leaves a miss ungraded, and never a success.
import type { Warning } from '../core/run.js';
import { rangeOf, type TrialSummary } from '../core/trial.js';
import { count, percent, points } from '../core/words.js';
import { nameOf } from './catalog.js';
import type { RunData } from './data.js';
import { type Frame, frameOf } from './frame.js';
import { exact } from './metrics.js';
import { meanOf, scoresOf } from './scores.js';
import type { Metric, ProviderFigures } from './types.js';

/** The figures beside a headline that a judge gives, each from 0 to 1 for a trial. */
const JUDGED = /^(accuracy|acceptable_source|mrr|(ar|hit|precision)@\d+)$/;
/** A narrower doubt raises no warning. */
const NOTICEABLE = 0.005;

type Range = readonly [low: number, high: number] | null;

function boundsOf(name: string, trials: TrialSummary[], range: (trial: TrialSummary) => Range, frame?: Frame) {
  const side = (at: 0 | 1): Metric => {
    const scores = scoresOf(
      trials.map((trial) => ({ ...trial, score: range(trial)?.[at] ?? null })),
      frame,
    );
    return exact(meanOf(scores), scores.byQuery.size);
  };
  return { [`${name}_at_least`]: side(0), [`${name}_at_most`]: side(1) };
}

/** The judged measures that a trial lacks although another trial of its query has them. */
function patchyMeasures(trials: TrialSummary[]): string[] {
  const names = new Set<string>();
  for (const { facts } of trials) for (const name in facts.measures) names.add(name);
  return [...names].filter((name) => {
    if (!JUDGED.test(name)) return false;
    const lacking = new Set(trials.filter(({ facts }) => !(name in facts.measures)).map(({ queryId }) => queryId));
    return lacking.size > 0 && trials.some(({ queryId, facts }) => lacking.has(queryId) && name in facts.measures);
  });
}

/** For each judged figure that has gaps: every provider's figure with its gaps counted as all wrong, and as all right. */
export function boundMetrics(data: RunData, trials: Map<string, TrialSummary[]>): Map<string, Record<string, Metric>> {
  const { headline } = data.scoring;
  const made = (name: string): TrialSummary[] => (trials.get(name) ?? []).filter((trial) => rangeOf(trial));
  const rivals = data.providers.flatMap(({ name, baseline }) => (baseline ? [] : made(name)));
  const all = [...trials.values()].flat();
  const hasGaps =
    all.some(({ state, facts }) => state === 'ungraded' || facts.range) && all.some(({ score }) => score !== null);
  const measures = patchyMeasures(rivals).filter((name) => name !== headline);
  const measured =
    (name: string) =>
    ({ facts }: TrialSummary): Range => {
      const value = facts.measures[name];
      return typeof value === 'number' ? [value, value] : [0, Number(!facts.failure)];
    };
  return new Map(
    data.providers.map(({ name, baseline }) => [
      name,
      Object.assign(
        hasGaps ? boundsOf(headline, made(name), rangeOf, frameOf(data)) : {},
        ...(baseline ? [] : measures.map((measure) => boundsOf(measure, made(name), measured(measure), frameOf(data)))),
      ),
    ]),
  );
}

/** The names of the figures that have bounds, the headline first. */
export function boundedIn(providers: ProviderFigures[], headline: string): string[] {
  const names = providers.flatMap(({ metrics }) =>
    Object.keys(metrics).flatMap((name) => name.match(/^(.+)_at_least$/)?.[1] ?? []),
  );
  return [...new Set([...names.filter((name) => name === headline), ...names])];
}

/** Names each provider whose figure rests on gaps, and says which way it can be off. */
export function gapWarnings(
  { run, scoring }: RunData,
  providers: ProviderFigures[],
  trials: Map<string, TrialSummary[]>,
): Warning[] {
  const bounded = boundedIn(providers, scoring.headline);
  return providers.flatMap(({ name, metrics }) => {
    const figures = bounded.flatMap((metric) => {
      const [value, low, high] = ['', '_at_least', '_at_most'].map((end) => metrics[metric + end]?.value ?? Number.NaN);
      return value !== undefined && low !== undefined && high !== undefined && high - low >= NOTICEABLE && value >= 0
        ? { metric, value, low, high }
        : [];
    });
    const [worst] = figures;
    if (!worst) return [];
    const { metric, value, low, high } = worst;
    const ungraded = (trials.get(name) ?? []).filter(({ state }) => state === 'ungraded').length;
    const gap =
      metric === scoring.headline && ungraded > 0 ? count(ungraded, 'ungraded trial') : 'what could not be checked';
    const message = `The ${nameOf(metric)} of ${name}, ${percent(value)}, leaves out ${gap}. It may be up to ${points(Math.max(0, value - low))} points too high or ${points(Math.max(0, high - value))} too low: the whole figure lies between ${percent(low)} and ${percent(high)}. Grade what is missing with "searchproof rescore ${run.id}", or yourself with "searchproof review ${run.id} --queue".`;
    return { code: 'ungraded_bounds', message };
  });
}
