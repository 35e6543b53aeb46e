import type { LanguageModel } from 'ai';
import type { Model } from './model.js';

export type SdkModel = Extract<LanguageModel, { specificationVersion: 'v3' }>;
export type SdkCall = Parameters<SdkModel['doGenerate']>[0];

/** The AI SDK's client for a model. It reaches nothing but `fetch`. */
export async function sdkModel(model: Model, fetch: typeof globalThis.fetch): Promise<SdkModel> {
  const { id, key, baseUrl: baseURL } = model;
  const settings = { baseURL, apiKey: key ?? 'none', fetch };
  switch (model.wire) {
    case 'responses':
    case 'chat':
      return (await import('@ai-sdk/openai')).createOpenAI(settings)[model.wire](id);
    case 'anthropic':
      return (await import('@ai-sdk/anthropic')).createAnthropic(settings)(id);
    case 'google':
      return (await import('@ai-sdk/google')).createGoogleGenerativeAI(settings)(id);
    case 'bedrock': {
      const credentials = model.aws?.accessKeyId ? { ...model.aws, apiKey: '' } : { region: model.aws?.region };
      return (await import('@ai-sdk/amazon-bedrock')).createAmazonBedrock({ ...settings, ...credentials })(id);
    }
    case 'compatible': {
      const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible');
      return createOpenAICompatible({ ...settings, apiKey: key, name: 'server' })(id);
    }
  }
}

/** Reasoning effort, under each vendor's name for it. */
export function vendorOptions({ wire, reasoningEffort: effort, id }: Model): SdkCall['providerOptions'] {
  const thinks = effort !== undefined && effort !== 'none';
  switch (wire) {
    case 'responses':
      // The conversation is ours to keep, so that it can be resumed after the vendor has forgotten it.
      return { openai: { reasoningEffort: effort, store: false } };
    case 'chat':
      return { openai: { reasoningEffort: effort } };
    case 'compatible':
      return { server: { reasoningEffort: effort } };
    case 'anthropic':
      return thinks ? { anthropic: { effort, thinking: { type: 'adaptive' } } } : {};
    case 'google':
      return effort ? { google: { thinkingConfig: thinks ? { thinkingLevel: effort } : { thinkingBudget: 0 } } } : {};
    case 'bedrock': {
      const type = id.includes('anthropic') ? 'adaptive' : 'enabled';
      return thinks ? { bedrock: { reasoningConfig: { type, maxReasoningEffort: effort } } } : {};
    }
  }
}
