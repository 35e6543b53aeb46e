import { evidenceSettings } from '../config/design.js';
import { canonicalJson } from '../core/json.js';
import { WITHHELD_SET } from '../core/query.js';
import type { Run, Warning } from '../core/run.js';
import { count, grouped, shellWord } from '../core/words.js';
import type { Setup } from '../engine/session.js';
import type { Store } from '../store/store.js';
import type { RunOptions } from './options.js';
import { queriesOfRun } from './stored.js';

const RECENT_MS = 30 * 86_400_000;

/** Names the command that pays only for what is new, where a new run would buy again what a recent one holds. */
export async function cheaperWay(
  store: Store,
  run: Run,
  { queries, providers }: Setup,
  options: RunOptions,
): Promise<Warning[]> {
  const evidence = canonicalJson(evidenceSettings(run.design));
  const texts = new Map(queries.map(({ id, query }) => [id, query]));
  for (const earlier of await store.runs.list()) {
    if (Date.parse(run.createdAt) - Date.parse(earlier.createdAt) > RECENT_MS) break;
    if (canonicalJson(evidenceSettings(earlier.design)) !== evidence || earlier.identity.endsWith(WITHHELD_SET))
      continue;
    const scoring = await store.runs.latestScoring(earlier.id);
    const twins = providers.flatMap(({ record }) =>
      scoring.providers.filter(({ name }) => name === record.name).map(({ identity }) => identity === record.identity),
    );
    if (twins.length === 0 || twins.includes(false)) continue;
    const asked = queriesOfRun(earlier, await store.sets.get(scoring.setVersion), scoring);
    const held = asked.filter(({ id, query }) => texts.get(id) === query).length;
    if (held === 0 || asked.some(({ id, query }) => texts.has(id) && texts.get(id) !== query)) continue;

    const file = typeof options.queries === 'string' ? [options.queries] : [];
    const limit = queries.length - held + earlier.design.queryIds.length;
    const sampled = options.limit !== undefined || earlier.design.leftOut.sampled > 0;
    const flags = [
      ...(sampled ? ['--limit', String(limit)] : []),
      ...(options.where ?? []).flatMap((condition) => ['--where', condition]),
      ...(options.only ?? []).flatMap((name) => ['--only', name]),
    ];
    const adds = held < queries.length || twins.length < providers.length;
    const words = adds
      ? ['run', ...file, '--continue', earlier.id, ...flags]
      : ['rescore', earlier.id, ...file.flatMap((name) => ['--queries', name])];
    const map = Object.entries(options.map ?? {}).flatMap((pair) => ['--map', pair.join('=')]);
    const message = `Run ${earlier.id} already holds the searches of ${count(twins.length, 'provider')} for ${grouped(held)} of these ${count(queries.length, 'query', 'queries')}, and a new run buys them again. To ${adds ? 'pay only for the rest' : 'score those instead'}, use: searchproof ${[...words, ...map].map(shellWord).join(' ')}`;
    return [{ code: 'already_bought', message }];
  }
  return [];
}
