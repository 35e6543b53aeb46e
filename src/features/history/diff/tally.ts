import { keyOf } from '../../../core/trial.js';
import { amended, readRun } from '../../../report/data.js';
import type { AnyTally } from '../../../report/tally.js';
import { isFlip } from '../changes.js';
import { BASES, type Basis, trialsBehind } from './figures.js';
import { pairRuns } from './paired.js';

/** Which of the queries that two runs share are meant, and in which of the two runs. */
export interface Compared {
  side: 'base' | 'next';
  /** The id of the run on the other side, and the number of its scoring. */
  other: string;
  scoring: string;
  which: 'all' | 'lost' | 'gained' | 'moved' | Basis;
}

export const comparedKey = (compared: Compared): string => new URLSearchParams({ ...compared }).toString();

/** The trials that a provider's change between two runs was tested on. */
export const comparedTrials: AnyTally = {
  name: 'compared',
  title: 'Compared with another run',
  unit: 'query',
  headlineOnly: true,
  async count(data, key) {
    const { registry, store } = data;
    const { side, other: id, scoring: number, which } = Object.fromEntries(new URLSearchParams(key));
    const run = await store.runs.find(id);
    const scoring = (await store.runs.scorings(run.id)).find((it) => String(it.number) === number);
    const other = await amended(await readRun(registry, store, run, scoring));
    const isBase = side === 'base';
    const { sides, nextIds, scoreOf, scoresIn } = isBase ? pairRuns(data, other) : pairRuns(other, data);
    const basis = BASES.find((it) => it === which);
    if (basis) {
      const keys = new Set(sides.flatMap((pair) => trialsBehind(basis, ...pair)[isBase ? 0 : 1].trials.map(keyOf)));
      return (trial) => keys.has(keyOf(isBase ? { ...trial, queryId: nextIds.get(trial.queryId) ?? '' } : trial));
    }
    const byProvider = new Map(
      sides.map((pair) => [pair[isBase ? 0 : 1].record.name, pair.map((one) => scoresIn(one).byQuery)]),
    );
    return (trial) => {
      const queryId = (isBase ? nextIds.get(trial.queryId) : trial.queryId) ?? '';
      const [before, after] = (byProvider.get(trial.provider) ?? []).map((scores) => scores.get(queryId));
      if (before === undefined || after === undefined || scoreOf(trial) === null) return false;
      return (
        which === 'all' || (isFlip(after - before) && (which === 'moved' || (which === 'gained') === after > before))
      );
    };
  },
};
