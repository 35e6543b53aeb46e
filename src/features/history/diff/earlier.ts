import { InputError } from '../../../core/errors.js';
import type { Run } from '../../../core/run.js';
import type { Store } from '../../../store/store.js';

/** The last finished run before this one that shares a provider with it: of its series, unless `anySeries`. */
export async function previousRun(store: Store, run: Run, { anySeries = false } = {}): Promise<Run | undefined> {
  const own = await store.runs.latestScoring(run.id);
  const candidates = anySeries ? await store.runs.list() : await store.runs.ofSeries(own.series);
  for (const { id } of candidates.filter(({ createdAt }) => createdAt < run.createdAt)) {
    const { complete, providers } = await store.runs.latestScoring(id);
    const shares = providers.some(({ name, identity }) =>
      own.providers.some((record) => record.name === name || record.identity === identity),
    );
    if (complete && shares) return store.runs.get(id);
  }
  return undefined;
}

/** The runs that these names stand for. With no base, it is the run before the next, from its series if there is one. */
export async function runsToCompare(
  store: Store,
  baseName?: string,
  nextName?: string,
): Promise<[base: Run, next: Run]> {
  const next = await store.runs.find(nextName);
  const base =
    baseName === undefined
      ? ((await previousRun(store, next)) ?? (await previousRun(store, next, { anySeries: true })))
      : await store.runs.find(baseName);
  if (!base)
    throw new InputError(
      `No finished run before ${next.id} shares a provider with it, so there is nothing to compare. Make another run first.`,
    );
  if (base.id === next.id && nextName === undefined)
    throw new InputError(`${base.id} is the latest run. Name an earlier run as the base, or name both.`);
  return [base, next];
}
