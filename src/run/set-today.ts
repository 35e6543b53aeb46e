import { basename } from 'node:path';
import type { Config } from '../config/config.js';
import { InputError } from '../core/errors.js';
import type { QuerySet } from '../core/query.js';
import type { Run, Scoring, Warning } from '../core/run.js';
import { count } from '../core/words.js';
import type { LoadedSet } from '../queries/load.js';
import type { Store } from '../store/store.js';
import type { RunOptions } from './options.js';
import { loadQueries } from './run.js';
import { leavesAny, retiredBy, retiredByNamed } from './stored.js';

type Today = LoadedSet & Pick<Scoring, 'retired'>;

const hasGold = ({ queries }: QuerySet): boolean =>
  queries.some(({ answers, scoring_card }) => answers?.length || scoring_card);

/** A rescore calls no provider, so rows that are new to the file cannot be scored by it. */
function unasked({ id, design }: Run, stored: QuerySet, { queries, source }: QuerySet): Warning[] {
  const known = new Set([...design.queryIds, ...stored.queries.map((query) => query.id)]);
  const added = queries.filter((query) => !known.has(query.id) && !query.tuning).length;
  const message = `${source} has ${count(added, 'new row')} that run ${id} never asked, and a rescore asks nothing. To buy only those, use "searchproof run --continue ${id}" with this file.`;
  return added > 0 ? [{ code: 'not_asked', message }] : [];
}

/** The set that a rescore reads: the one named, else the run's own file as it now is, else the stored one. */
export async function setToday(
  store: Store,
  run: Run,
  stored: QuerySet,
  config: Config,
  options: Pick<RunOptions, 'queries' | 'map'>,
): Promise<Today> {
  const told = ({ set, warnings }: LoadedSet, retired: Today['retired']): Today => ({
    set,
    retired,
    warnings: [...warnings, ...unasked(run, stored, set)],
  });
  if (options.queries !== undefined) {
    const loaded = await loadQueries(config, options);
    return told(loaded, await retiredByNamed(store, run, loaded.set));
  }
  const asStored = async (why?: string): Promise<Today> => {
    const retired = await retiredBy(store, run, stored);
    const message = `${why} So the run is scored by the queries that were stored with it.`;
    // A run whose rows have all expired can still be judged again as it was.
    return {
      set: stored,
      retired: leavesAny(run, retired) ? retired : undefined,
      warnings: why ? [{ code: 'file_not_read', message }] : [],
    };
  };
  if (basename(config.settings.queries ?? '') !== stored.source) return asStored();
  try {
    const loaded = await loadQueries(config, { map: { ...run.design.map, ...options.map } });
    if (loaded.set.version === stored.version) return await asStored();
    const retired = await retiredBy(store, run, loaded.set);
    if (!leavesAny(run, retired)) return await asStored(`${stored.source} now holds none of the run's queries.`);
    if (hasGold(stored) && !hasGold(loaded.set))
      return await asStored(`No gold answer was found in ${stored.source}; see --map.`);
    return told(loaded, retired);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return asStored(`The query file could not be read: ${error.message.split('\n')[0]}`);
  }
}
