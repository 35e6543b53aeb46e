import { oncePer } from '../core/collections.js';
import { perProvider, type TrialSummary } from '../core/trial.js';
import type { RunData } from './data.js';
import { headlineTrials } from './scores.js';

/** How many of something a trial holds. True counts as one. */
export type Count = (trial: TrialSummary) => number | boolean;

/**
 * Something that the report counts over trials, such as claims by their verdict. It is the one definition of
 * the figure (`totalOf`), of its link (`tallyCell`), and of the explorer's filter, which lists the trials that count.
 */
export interface Tally<Key extends string = string, Counter = Count> {
  /** Stands in addresses. No two tallies share one. */
  name: string;
  /** What it is about, as in "Claims". */
  title: string;
  /** What is counted, in the singular. By default, trials. With `query`, a query counts once for all its trials. */
  unit?: string;
  /** It looks only at the trials that make the headline: no unanswerable query, and no repeat that is left out. */
  headlineOnly?: boolean;
  /** The keys that the explorer offers as filters, each with its name. */
  labels?: Record<Key, string>;
  /** The metrics that rest on the trials that it counts, where those are not the trials that have them as a measure. */
  metrics?: RegExp;
  count(data: RunData, key: Key): Counter;
}

/** One whose count may have to read the store. */
export type AnyTally<Key extends string = string> = Tally<Key, Count | Promise<Count>>;

declare module './data.js' {
  interface DataFeature {
    /** What its sections count. */
    tallies?: AnyTally[];
  }
}

const allTrials = oncePer(({ trials }: RunData) => perProvider(trials));
const trialsOfHeadline = oncePer(headlineTrials);

/** A provider's figure, on all queries or on those that `keep` accepts. */
export function totalOf<Key extends string>(
  tally: Tally<Key>,
  data: RunData,
  provider: string,
  key: Key,
  keep: (queryId: string) => boolean = () => true,
): number {
  const count = tally.count(data, key);
  const trials = (tally.headlineOnly ? trialsOfHeadline : allTrials)(data).get(provider) ?? [];
  const counted = trials.filter((trial) => keep(trial.queryId) && count(trial));
  if (tally.unit === 'query') return new Set(counted.map(({ queryId }) => queryId)).size;
  return counted.reduce((total, trial) => total + Number(count(trial)), 0);
}
