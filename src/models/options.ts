import { digest } from '../core/json.js';
import type { Model } from './model.js';
import { COMPATIBLE_NAME, isOpenRouter, type SdkCall } from './sdk.js';

type Options = NonNullable<SdkCall['providerOptions']>;

/** The models that take a number of thinking tokens in place of an effort: Claude before 4.6, and Gemini 2. */
const TAKES_BUDGET = /claude-(3|[a-z]+-4(-[015]\b|-\d{8}|@))|gemini-2/;
const SHARE_OF_CAP = { none: 0, minimal: 0.125, low: 0.25, medium: 0.5, high: 0.75, xhigh: 0.75, max: 0.75 };
/** The least that Claude takes, and the most that every Gemini 2 does. */
const BUDGET = { least: 1024, most: 24_576 };

function thinkingBudget({ id, wire, reasoningEffort: effort, maxOutputTokens }: Model): number | undefined {
  if (!effort || !TAKES_BUDGET.test(id) || !['anthropic', 'bedrock', 'google'].includes(wire)) return undefined;
  const share = Math.floor(maxOutputTokens * SHARE_OF_CAP[effort]);
  return effort === 'none' ? 0 : Math.min(BUDGET.most, Math.max(BUDGET.least, share));
}

/** Reasoning effort, under each vendor's name for it. */
function reasoning(model: Model, budgetTokens: number | undefined): Options[string] {
  const { wire, reasoningEffort: effort, id, vendor } = model;
  if (effort === undefined) return {};
  const disabled = { thinking: { type: 'disabled' } };
  switch (wire) {
    case 'responses':
    case 'chat': {
      // The SDK tells a reasoning model by its id, which a deployment's name hides.
      const unnamed = (vendor === 'azure' || wire === 'responses') && !/^(gpt-|o\d)/.test(id);
      return { reasoningEffort: effort, forceReasoning: unnamed || undefined };
    }
    case 'compatible':
      return isOpenRouter(model) ? { reasoning: { effort } } : { reasoningEffort: effort };
    case 'anthropic':
      if (effort === 'none') return disabled;
      return budgetTokens
        ? { thinking: { type: 'enabled', budgetTokens } }
        : { effort, thinking: { type: 'adaptive' } };
    case 'google': {
      const thinkingLevel = effort === 'none' ? 'minimal' : effort;
      return { thinkingConfig: budgetTokens === undefined ? { thinkingLevel } : { thinkingBudget: budgetTokens } };
    }
    case 'bedrock': {
      const claude = id.includes('anthropic');
      if (effort === 'none') return claude ? { additionalModelRequestFields: disabled } : {};
      if (budgetTokens) return { reasoningConfig: { type: 'enabled', budgetTokens } };
      return { reasoningConfig: { type: claude ? 'adaptive' : 'enabled', maxReasoningEffort: effort } };
    }
  }
}

const EPHEMERAL = { cacheControl: { type: 'ephemeral' } };

/** Asks the maker to cache the conversation, for the whole call or up to its last message. Gemini needs no asking. */
function caching(model: Model, prompt: SdkCall['prompt']): { call?: Options[string]; last?: Options } {
  const { wire, id, vendor } = model;
  if (wire === 'responses') return { call: { promptCacheKey: digest(prompt.slice(0, 2)) } };
  if (wire === 'anthropic') return { last: { anthropic: EPHEMERAL } };
  if (wire === 'bedrock' && id.includes('anthropic')) return { last: { bedrock: { cachePoint: { type: 'default' } } } };
  return vendor === 'openrouter' && id.startsWith('anthropic/') ? { call: EPHEMERAL } : {};
}

function optionsName(model: Model): string {
  const { wire, vendor } = model;
  if (wire === 'responses' || wire === 'chat') return 'openai';
  if (wire === 'compatible') return isOpenRouter(model) ? 'openrouter' : COMPATIBLE_NAME;
  return vendor === 'vertex' && wire === 'google' ? 'vertex' : wire;
}

/** A call's settings in the SDK's terms. Writing to a cache costs extra, so only a conversation that `goesOn` is cached. */
export function optionsFor(model: Model, prompt: SdkCall['prompt'], goesOn: boolean, maxToolCalls?: number): SdkCall {
  const { wire, temperature, maxOutputTokens, concessions } = model;
  const budget = thinkingBudget(model);
  const { call, last } = goesOn && !concessions.includes('caching') ? caching(model, prompt) : {};
  // The conversation is ours to keep, so that it can be resumed after the vendor has forgotten it.
  const kept = wire === 'responses' ? { store: false, maxToolCalls } : {};
  return {
    prompt: prompt.map((message, at) =>
      last && at === prompt.length - 1 ? { ...message, providerOptions: last } : message,
    ),
    temperature,
    // For Claude the SDK adds the budget to the cap, and ours includes it.
    maxOutputTokens: budget && wire !== 'google' ? Math.max(1, maxOutputTokens - budget) : maxOutputTokens,
    providerOptions: { [optionsName(model)]: { ...reasoning(model, budget), ...kept, ...call } },
  };
}
