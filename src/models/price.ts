import { createRequire } from 'node:module';
import type * as Prices from '@pydantic/genai-prices';
import type { Cost } from '../core/exchange.js';
import { isObject, type JsonObject } from '../core/json.js';
import type { Model, Wire } from './model.js';
import { VENDORS } from './vendors.js';

let list: typeof Prices | undefined;

/** The list is large, so only a command that uses a model loads it. */
function prices(): typeof Prices {
  const loaded: typeof Prices = list ?? createRequire(import.meta.url)('@pydantic/genai-prices');
  list = loaded;
  return loaded;
}

const USAGE_FORMATS: Record<Wire, [provider: string, flavor: string]> = {
  responses: ['openai', 'responses'],
  chat: ['openai', 'chat'],
  compatible: ['openai', 'chat'],
  anthropic: ['anthropic', 'default'],
  google: ['google', 'default'],
  bedrock: ['aws', 'default'],
};

/** What these tokens cost at list price, or at the user's; null if unknown. */
export function priceOf(model: Model, usage: Prices.Usage, at = Date.now()): number | null {
  const { input_tokens = 0, output_tokens = 0 } = usage;
  if (model.usdPer1m) return (input_tokens * model.usdPer1m.input + output_tokens * model.usdPer1m.output) / 1e6;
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

function usageIn({ wire, id }: Model, body: JsonObject): Prices.Usage | null {
  const [providerId, flavor] = USAGE_FORMATS[wire];
  const provider = prices().findProvider({ providerId });
  try {
    const usage = provider && prices().extractUsage(provider, { model: id, modelVersion: id, ...body }, flavor).usage;
    return usage?.input_tokens === undefined ? null : usage;
  } catch {
    return null;
  }
}

/** The cost of a reply. One that counts no tokens has an unknown cost, unless the model is free. */
export function costOf(model: Model, body: JsonObject, at: number): Cost {
  const usage = usageIn(model, body);
  const billed = model.vendor === 'openrouter' && isObject(body.usage) ? body.usage.cost : undefined;
  const free = model.usdPer1m?.input === 0 && model.usdPer1m.output === 0;
  return {
    listUsd: usage ? priceOf(model, usage, at) : free ? 0 : null,
    billedUsd: typeof billed === 'number' ? billed : undefined,
    inputTokens: usage?.input_tokens,
    outputTokens: usage?.output_tokens,
  };
}
