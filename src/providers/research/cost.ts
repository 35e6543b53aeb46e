import { sumKnown } from '../../core/collections.js';
import type { Cost } from '../../core/exchange.js';
import type { Tariff, Usage } from './vendor.js';

/** What OpenAI and Anthropic add to the price of a token that they write to the cache. */
const WRITING_PREMIUM = 0.25;

const times = (amount: number | undefined, rate: number | undefined, per: number): number | null =>
  amount === undefined || rate === undefined ? null : (amount * rate) / per;

function listUsd(tariff: Tariff, usage: Usage, succeeded: boolean): number | null {
  if (tariff.perJob !== undefined) return succeeded ? tariff.perJob : 0;
  if (tariff.perCredit !== undefined) return times(usage.credits, tariff.perCredit, 1);
  const { inputTokens, cachedTokens = 0, writtenTokens = 0, outputTokens, searches } = usage;
  const saved = cachedTokens * (1 - (tariff.cachedShare ?? 0.1)) - writtenTokens * WRITING_PREMIUM;
  return sumKnown([
    times(inputTokens && inputTokens - saved, tariff.per1mInput, 1e6),
    times(outputTokens, tariff.per1mOutput, 1e6),
    times(searches, tariff.per1kSearches, 1000),
  ]);
}

/** What a job cost, from the usage in each of its turns. A figure that one turn lacks is unknown. */
export function costOf(tariff: Tariff, turns: Usage[], succeeded: boolean): Cost {
  const total = (name: keyof Usage): number | undefined =>
    sumKnown(turns.map((turn) => turn[name] ?? null)) ?? undefined;
  const usage = {
    inputTokens: total('inputTokens'),
    outputTokens: total('outputTokens'),
    credits: total('credits'),
    billedUsd: total('billedUsd'),
  };
  const counted = {
    ...usage,
    cachedTokens: total('cachedTokens'),
    writtenTokens: total('writtenTokens'),
    searches: total('searches'),
  };
  return { ...usage, listUsd: listUsd(tariff, counted, succeeded) };
}
