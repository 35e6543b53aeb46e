import type { Warning } from '../core/run.js';
import { count, dollars } from '../core/words.js';
import { sum } from '../stats/describe.js';
import type { RunData } from './data.js';

/**
 * What was paid for calls whose replies never reached the store, as after a crash or a full disk. The fault is ours, so
 * it is part of the run's cost but of no provider's.
 */
export async function unstoredCost({
  store,
  run,
  scoring,
  events,
}: RunData): Promise<{ usd?: number; warnings: Warning[] }> {
  // A call since the last stop may still be in flight.
  const endedAt = scoring.complete
    ? Number.POSITIVE_INFINITY
    : (events.findLast(({ kind }) => kind === 'stopped')?.at ?? 0);
  const lost = (await store.exchanges.unanswered(run.id)).filter(
    ({ at, reservedUsd }) => at <= endedAt && reservedUsd > 0,
  );
  if (lost.length === 0) return { warnings: [] };
  const usd = Number(sum(lost.map(({ reservedUsd }) => reservedUsd)).toFixed(10));
  const message = `The run cost up to ${dollars(usd)} more than its providers and judges did, for ${count(lost.length, 'call')} that got no reply into the store.`;
  return { usd, warnings: [{ code: 'unstored', message }] };
}
