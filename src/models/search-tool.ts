import type { Model } from './model.js';
import type { SdkCall } from './sdk.js';

/** A maker's own search tool. */
export interface SearchTool {
  maker: 'OpenAI' | 'Anthropic' | 'Google';
  /** The fee for 1,000 searches, where the price list does not have the model. */
  usdPer1k: number;
  /** As the SDK takes it. Only Anthropic's holds its own cap. */
  declare(maxCalls: number): NonNullable<SdkCall['tools']>[number];
}

const OPENAI: SearchTool = {
  maker: 'OpenAI',
  usdPer1k: 10,
  declare: () => ({ type: 'provider', id: 'openai.web_search', name: 'web_search', args: {} }),
};
const ANTHROPIC: SearchTool = {
  maker: 'Anthropic',
  usdPer1k: 10,
  declare: (maxUses) => ({
    type: 'provider',
    id: 'anthropic.web_search_20250305',
    name: 'web_search',
    args: { maxUses },
  }),
};
const GOOGLE: SearchTool = {
  maker: 'Google',
  usdPer1k: 14,
  declare: () => ({ type: 'provider', id: 'google.google_search', name: 'google_search', args: {} }),
};

/** Models that are older than their maker's tool, or too small for it. */
const WITHOUT = /^(gpt-3|gpt-4($|-)|gpt-4\.1-nano|gpt-oss|o1|claude-(2|instant|3-(haiku|sonnet|opus))|gemini-1|gemma)/;

/** Undefined if the model has none, or is reached in a way that offers none. */
export function searchToolOf({ id, vendor, wire }: Model): SearchTool | undefined {
  if (WITHOUT.test(id)) return undefined;
  if (vendor === 'openai' || vendor === 'azure') return OPENAI;
  return wire === 'anthropic' ? ANTHROPIC : wire === 'google' ? GOOGLE : undefined;
}
