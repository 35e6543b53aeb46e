import { sumKnown } from '../../core/collections.js';
import type { Cost } from '../../core/exchange.js';
import type { Tariff, Usage } from './vendor.js';

/** What OpenAI and Anthropic add to the price of a token that they write to the cache. */
const WRITING_PREMIUM = 0.25;

const times = (amount: number | undefined, rate: number | undefined, per: number): number | null =>
  amount === undefined || rate === undefined ? null : (amount * rate) / per;

/** What a job cost, from the usage in each of its turns. A figure that one turn lacks is unknown. */
export function costOf(tariff: Tariff, turns: Usage[], succeeded: boolean): Cost {
  const total = (name: keyof Usage): number | undefined =>
    sumKnown(turns.map((turn) => turn[name] ?? null)) ?? undefined;
  const [inputTokens, outputTokens, credits] = [total('inputTokens'), total('outputTokens'), total('credits')];
  const usage = { inputTokens, outputTokens, credits, billedUsd: total('billedUsd') };
  if (tariff.perJob !== undefined) return { ...usage, listUsd: succeeded ? tariff.perJob : 0 };
  if (tariff.perCredit !== undefined) return { ...usage, listUsd: times(credits, tariff.perCredit, 1) };
  const [cached = 0, written = 0] = [total('cachedTokens'), total('writtenTokens')];
  const saved = cached * (1 - (tariff.cachedShare ?? 0.1)) - written * WRITING_PREMIUM;
  const listUsd = sumKnown([
    times(inputTokens && inputTokens - saved, tariff.per1mInput, 1e6),
    times(outputTokens, tariff.per1mOutput, 1e6),
    times(total('searches'), tariff.per1kSearches, 1000),
  ]);
  return { ...usage, listUsd };
}
