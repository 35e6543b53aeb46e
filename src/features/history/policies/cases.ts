import { groupBy, memo } from '../../../core/collections.js';
import type { ProviderRecord } from '../../../core/run.js';
import { type TrialSummary, taskUsd } from '../../../core/trial.js';
import type { RunData } from '../../../report/data.js';
import { comparedIn } from '../../../report/finals.js';
import { frameOf, unitsOf } from '../../../report/frame.js';
import { headlineTrials } from '../../../report/scores.js';
import { type Attempts, waitsOf } from '../../../report/waits.js';
import { weightedMean } from '../../../stats/clusters.js';
import { sum } from '../../../stats/describe.js';
import { type Case, scoreOf, type Try } from './rules.js';

/** A provider with less than this share of the runner-up's graded queries would leave too few for the rest. */
const KEPT_PACE = 0.9;

/** A band's providers, on the queries that are graded for all of them, in the order of asking. */
export interface BandCases {
  band: string;
  providers: Pick<ProviderRecord, 'name' | 'price'>[];
  /** Those that failed throughout, or have too few graded queries. */
  leftOut: string[];
  cases: Case[];
  /** The share of queries that are no case because they are ungraded for only some of the providers. */
  patchy?: number;
  binary: boolean;
}

function waitOf(trial: TrialSummary, attempts: Attempts): number | null {
  const [waits, { measures, failure }] = [waitsOf(trial, attempts), trial.facts];
  if (waits.length > 0) return sum(waits);
  return !failure && typeof measures.task_seconds === 'number' ? measures.task_seconds * 1000 : null;
}

function triesOf(trials: TrialSummary[], { price }: ProviderRecord, attempts: Attempts): Map<string, Try[]> {
  const priced = price !== null || trials.some(({ facts }) => facts.spend.billed);
  const tryOf = (trial: TrialSummary): Try => {
    const { failure, declined } = trial.facts;
    return {
      trial,
      score: trial.score ?? 0,
      usd: priced ? taskUsd(trial) : null,
      ms: waitOf(trial, attempts),
      unusable: failure !== undefined || trial.state === 'empty' || declined === true,
    };
  };
  const tries = new Map<string, Try[]>();
  for (const trial of trials) if (trial.score !== null) memo(tries, trial.queryId, () => []).push(tryOf(trial));
  return tries;
}

/** One field for each band that has two providers to combine. */
export function casesByBand(data: RunData, unusable: string[]): BandCases[] {
  const rivals = comparedIn(data).filter(({ baseline }) => !baseline);
  const bands = [...groupBy(rivals, ({ band }) => band)].filter(([, records]) => records.length > 1);
  if (bands.length === 0) return [];
  const [trials, attempts] = [headlineTrials(data), data.attempts];
  const onePass = data.run.design.repeats === 1 || data.run.design.reportRepeats !== 'mean';
  return bands.map(([band, records]) => {
    const all = records.map((record) => ({ record, tries: triesOf(trials.get(record.name) ?? [], record, attempts) }));
    const usable = all.filter(({ record }) => !unusable.includes(record.name));
    const [, runnerUp = 0] = usable.map(({ tries }) => tries.size).sort((a, b) => b - a);
    const kept = usable.filter(({ tries }) => tries.size >= KEPT_PACE * runnerUp);
    const cases = [...data.queries.values()]
      .filter(({ id }) => kept.every(({ tries }) => tries.has(id)))
      .map(({ id, type }) => ({
        type: type ?? null,
        unit: frameOf(data)?.get(id),
        tries: kept.map(({ tries }) => tries.get(id) ?? []),
      }));
    const ungraded = kept
      .flatMap(({ record }) => trials.get(record.name) ?? [])
      .filter(({ state }) => state === 'ungraded');
    const gaps = new Set(ungraded.map(({ queryId }) => queryId));
    const ids = [...data.queries.keys()].filter((id) => kept.some(({ tries }) => tries.has(id)));
    const lost = ids.map((id) => Number(gaps.has(id) && kept.some(({ tries }) => !tries.has(id))));
    return {
      band,
      providers: kept.map(({ record }) => record),
      leftOut: all.filter((one) => !kept.includes(one)).map(({ record }) => record.name),
      cases,
      patchy: weightedMean(lost, unitsOf(frameOf(data), ids)),
      binary: onePass && cases.every(({ tries }) => tries.every((own) => Number.isInteger(scoreOf(own)))),
    };
  });
}
