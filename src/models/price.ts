import { createRequire } from 'node:module';
import type * as Prices from '@pydantic/genai-prices';
import { sumKnown } from '../core/collections.js';
import type { Cost } from '../core/exchange.js';
import { isObject, type JsonObject } from '../core/json.js';
import type { Model, Wire } from './model.js';
import { searchToolOf } from './search-tool.js';
import { billedSearches } from './searches.js';
import { over } from './sparse.js';
import { VENDORS } from './vendors.js';

const load = createRequire(import.meta.url);
/** The list is large, so only a command that uses a model loads it. */
const prices = (): typeof Prices => load('@pydantic/genai-prices');

const USAGE_FORMATS: Record<Wire, [provider: string, flavor: string]> = {
  responses: ['openai', 'responses'],
  chat: ['openai', 'chat'],
  compatible: ['openai', 'chat'],
  anthropic: ['anthropic', 'default'],
  google: ['google', 'default'],
  bedrock: ['aws', 'default'],
};

function listPrice(model: Model, usage: Prices.Usage, at: number): number | null {
  const providerId = VENDORS[model.vendor].pricedAs;
  const where = providerId ? { providerId } : { providerApiUrl: model.baseUrl };
  if (!prices().findProvider(where)) return null;
  try {
    return prices().calcPrice(usage, model.id, { ...where, timestamp: new Date(at) })?.total_price ?? null;
  } catch {
    // Counts that contradict each other, such as more cached tokens than tokens.
    return null;
  }
}

/** What these tokens cost at list price, or at the user's; null if unknown. */
export function priceOf(model: Model, usage: Prices.Usage, at = Date.now()): number | null {
  if (!model.usdPer1m) return listPrice(model, usage, at);
  const { input, output, cachedInput } = model.usdPer1m;
  const { input_tokens = 0, output_tokens = 0, cache_read_tokens = 0, cache_write_tokens = 0 } = usage;
  /** The user's price for cached tokens stands to their price for input as it does in the list. */
  const asListed = (kind: string, tokens: number): number => {
    const cached = tokens > 0 ? listPrice(model, { input_tokens: tokens, [kind]: tokens }, at) : null;
    return cached === null ? input : (input * cached) / (listPrice(model, { input_tokens: tokens }, at) || cached || 1);
  };
  const read = cache_read_tokens * (cachedInput ?? asListed('cache_read_tokens', cache_read_tokens));
  const written = cache_write_tokens * asListed('cache_write_tokens', cache_write_tokens);
  const fresh = Math.max(0, input_tokens - cache_read_tokens - cache_write_tokens) * input;
  return (fresh + read + written + output_tokens * output) / 1e6;
}

/** A guess at the tokens that one search with a maker's own tool adds to the conversation. */
export const TOKENS_PER_SEARCH = 10_000;

/** The fee for one search with the model's own tool. */
export function searchFeeOf(model: Model): number {
  return listPrice(model, { web_searches: 1 }, Date.now()) || (searchToolOf(model)?.usdPer1k ?? 0) / 1000;
}

/** How many searches a reply is billed for. Gemini 2 bills a prompt once, however often it searched. */
export function searchesBilled({ wire, id }: Model, body: JsonObject): number {
  const searches = billedSearches(wire, body);
  return id.startsWith('gemini-2') ? Math.min(1, searches) : searches;
}

/** OpenAI counts cached and reasoning tokens within input and output. Servers that copy its format often do not. */
function reconciled(usage: Prices.Usage, total: unknown): Prices.Usage {
  const { input_tokens: given = 0, output_tokens: said = 0, output_reasoning_tokens: thought = 0 } = usage;
  const cached = (usage.cache_read_tokens ?? 0) + (usage.cache_write_tokens ?? 0);
  const input_tokens = cached > given ? given + cached : given;
  const counted = thought > said ? said + thought : said;
  return {
    ...usage,
    input_tokens,
    output_tokens: Math.max(counted, typeof total === 'number' ? total - input_tokens : 0),
  };
}

function usageIn({ wire, id }: Model, body: JsonObject): Prices.Usage | null {
  const [providerId, flavor] = USAGE_FORMATS[wire];
  const provider = prices().findProvider({ providerId });
  try {
    const usage = provider && prices().extractUsage(provider, { model: id, modelVersion: id, ...body }, flavor).usage;
    if (usage?.input_tokens === undefined) return null;
    return providerId === 'openai' ? reconciled(usage, over({}, body.usage).total_tokens) : usage;
  } catch {
    return null;
  }
}

/** The figure that OpenRouter, Perplexity or xAI bills. With the user's own key, OpenRouter gives the maker's bill apart. */
function billedIn(body: JsonObject): number | undefined {
  const { cost, cost_details, is_byok, cost_in_usd_ticks: ticks } = over({}, body.usage);
  const usd = typeof ticks === 'number' ? ticks / 1e10 : isObject(cost) ? cost.total_cost : cost;
  const upstream = is_byok ? over({}, cost_details).upstream_inference_cost : 0;
  return typeof usd === 'number' && typeof upstream === 'number' && usd >= 0 ? usd + upstream : undefined;
}

/** The cost of a reply. One that counts no tokens has an unknown cost, unless the model is free. */
export function costOf(model: Model, body: JsonObject, at: number): Cost {
  const usage = usageIn(model, body);
  const free = model.usdPer1m?.input === 0 && model.usdPer1m.output === 0;
  const { web_searches: _, ...tokens } = usage ?? {};
  const searches = searchesBilled(model, body);
  return {
    listUsd: sumKnown([
      usage ? priceOf(model, tokens, at) : free ? 0 : null,
      searches && searches * searchFeeOf(model),
    ]),
    billedUsd: billedIn(body),
    inputTokens: usage?.input_tokens,
    outputTokens: usage?.output_tokens,
  };
}
