import { groupBy } from '../../../core/collections.js';
import type { Run } from '../../../core/run.js';
import { amended, type RunData, readRun } from '../../../report/data.js';
import { diffData } from '../diff/diff.js';
import { earlierRuns } from '../diff/earlier.js';
import { matchProviders } from '../differences.js';
import { isAccepted } from './accept.js';
import { type Finding, findingsOn, type Reference, untold } from './findings.js';
import { type Limits, watched } from './limits.js';

/** What a run is held against. */
export interface Past {
  /** Oldest first, each with only the providers that it can speak for. */
  good: RunData[];
  /** The last run that measured fully and passed. */
  base?: RunData;
}

const has = ({ providers }: RunData, name: string): boolean => providers.some((it) => it.name === name);
const without = (data: RunData, leaves: (name: string) => boolean): RunData => ({
  ...data,
  providers: data.providers.filter(({ name }) => !leaves(name)),
});

/** Holds each provider against the last good run that has it, and against the first. */
export function referencesAmong(good: RunData[], next: RunData, limits: Limits): Reference[] {
  const names = watched(next, limits).filter((name) => !isAccepted(next.events, name));
  const having = (name: string): RunData[] =>
    good.filter((data) => matchProviders(data, next).some(([, later]) => later.name === name));
  const as = (role: Reference['role'], pick: (runs: RunData[]) => RunData | undefined): Reference[] =>
    [...groupBy(names, (name) => pick(having(name)))].flatMap(([data, providers]) =>
      data ? { data, role, providers } : [],
    );
  return [...as('base', (runs) => runs.at(-1)), ...as('level', (runs) => (runs.length > 1 ? runs[0] : undefined))];
}

/** All that speaks against a run, the providers that it has lost included. */
export function judge(next: RunData, base: RunData | undefined, references: Reference[], limits: Limits): Finding[] {
  const isNamed = references.some(({ role }) => role === 'named');
  const binds = base && (isNamed || (base.scoring.series === next.scoring.series && !isAccepted(next.events)));
  const followed = base ? matchProviders(base, next).map(([{ name }]) => name) : [];
  const absent = (limits.only ?? (binds ? watched(base, limits) : []))
    .filter((name) => !followed.includes(name) && !has(next, name))
    .map((name) =>
      untold(name, 'it is not in the new run. If that is meant, leave it out with --only, or use --accept.'),
    );
  return [...findingsOn(next, watched(next, limits), references, limits), ...absent];
}

/** The good runs once `data` is one of them. Only those stay that are some provider's level or base. */
function withGood(good: RunData[], data: RunData): RunData[] {
  const isComparable = (earlier: RunData): boolean => {
    if (earlier.scoring.series === data.scoring.series) return true;
    const { metric, queries } = diffData(earlier, data);
    return metric === data.scoring.headline && queries.shared >= data.queries.size / 2;
  };
  const all = [...good.map((run) => (isComparable(run) ? run : without(run, (name) => has(data, name)))), data];
  return all.filter((run) =>
    run.providers.some(({ name }) => {
      const own = all.filter((other) => has(other, name));
      return run === own[0] || run === own.at(-1);
    }),
  );
}

/** Puts the runs before this one through the gate in turn, from the last that was accepted. */
export async function pastOf(next: RunData, limits: Limits): Promise<Past> {
  const { registry, store } = next;
  const line: Run[] = [];
  for await (const run of earlierRuns(store, next.run, { unfinished: true })) {
    line.unshift(run);
    if (isAccepted(await store.runs.events(run.id))) break;
  }
  const past: Past = { good: [] };
  for (const run of line) {
    const data = await amended(await readRun(registry, store, run));
    const accepted = (name: string): boolean => isAccepted(data.events, name);
    const references = referencesAmong(past.good, data, limits);
    const failed = judge(data, past.base, references, limits)
      .map(({ provider }) => provider)
      .filter((name) => !accepted(name));
    // Where another provider has always failed, a sound one must still have a run to be held against.
    const held = references.flatMap((it) => (it.data.scoring.series === data.scoring.series ? it.providers : []));
    const sound = failed.length > 0 ? without(data, (name) => [...failed, ...held].includes(name)) : data;
    const standing = past.good.map((earlier) => without(earlier, accepted));
    if (sound.providers.length > 0) past.good = withGood(standing, sound);
    if (failed.length === 0) past.base = data;
  }
  return past;
}
