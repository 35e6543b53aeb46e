import { LRUCache } from 'lru-cache';
import { oncePer } from '../../core/collections.js';
import { InputError } from '../../core/errors.js';
import type { TrialSummary } from '../../core/trial.js';
import type { RunData } from '../../report/data.js';
import type { TrialFilter } from '../../report/filter.js';
import { countsIn } from '../../report/scores.js';
import { talliesOf, tallyBehind } from '../../report/tallies.js';
import type { AnyTally, Count } from '../../report/tally.js';

/** A tally's key, as the explorer offers it. */
export interface Counted {
  /** As the filter's `count` has it. */
  count: string;
  label: string;
}

/** The trials behind a figure. */
export interface Behind {
  holds(trial: TrialSummary): boolean;
  /** What the filter's `count` counts. */
  tally?: Counted & { unit?: string; of: Count };
}

/** A count may replay a policy or read another run, and each page of its list asks for it. */
const knownIn = oncePer((_: RunData) => new LRUCache<string, Count>({ max: 50 }));

async function countOf(data: RunData, tally: AnyTally, key: string): Promise<Count> {
  const [known, name] = [knownIn(data), `${tally.name}:${key}`];
  const count = known.get(name) ?? (await tally.count(data, key));
  known.set(name, count);
  return count;
}

const labelOf = ({ title, labels = {} }: AnyTally, key: string): string =>
  Object.hasOwn(labels, key) ? `${title}: ${labels[key]}` : title;

/** Those that some trial of the run has. */
export const offeredIn = oncePer(async (data: RunData): Promise<Counted[]> => {
  const offered: Counted[] = [];
  for (const tally of talliesOf(data)) {
    for (const key of Object.keys(tally.labels ?? {}))
      if (data.trials.some(await countOf(data, tally, key)))
        offered.push({ count: `${tally.name}:${key}`, label: labelOf(tally, key) });
  }
  return offered;
});

/** What the filter's `count`, `metric` and `among` select. */
export async function behind(data: RunData, { count, metric, among }: TrialFilter): Promise<Behind> {
  const [name, ...rest] = count?.split(':') ?? [];
  const key = rest.join(':');
  const tally = talliesOf(data).find((it) => it.name === name);
  if (count !== undefined && !tally) throw new InputError(`No report counts "${name}".`);
  const basis = metric === undefined ? undefined : tallyBehind(data, metric);
  const of = tally && (await countOf(data, tally, key));
  const measures = basis && (await countOf(data, basis, metric ?? ''));
  const scope = among ?? (tally?.headlineOnly || basis?.headlineOnly ? 'answerable' : undefined);
  const inScope = (trial: TrialSummary): boolean =>
    countsIn(data)(trial) && Boolean(data.queries.get(trial.queryId)?.unanswerable) === (scope === 'unanswerable');
  return {
    holds: (trial) => Boolean((of?.(trial) ?? true) && (measures?.(trial) ?? true) && (!scope || inScope(trial))),
    tally: tally && of && { count: count ?? '', label: labelOf(tally, key), unit: tally.unit, of },
  };
}
