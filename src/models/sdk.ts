import type { LanguageModel } from 'ai';
import type { Model } from './model.js';

type SdkModel = Extract<LanguageModel, { specificationVersion: 'v3' }>;
export type SdkCall = Parameters<SdkModel['doGenerate']>[0];
export type SdkResult = Awaited<ReturnType<SdkModel['doGenerate']>>;
type Fetch = typeof globalThis.fetch;

async function createClient(model: Model, fetch: Fetch): Promise<SdkModel> {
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

// A client takes longer to build than to use, so a model has one. Each call's signal tells it which fetch is meant.
const clients = new WeakMap<Model, Promise<SdkModel>>();
const fetches = new WeakMap<AbortSignal, Fetch>();

const fetchOfCall: Fetch = (url, init) =>
  (init?.signal && fetches.get(init.signal)?.(url, init)) ?? Promise.reject(new Error('The SDK may fetch nothing.'));

/** Has the AI SDK make one call. It reaches nothing but `fetch`. */
export async function generate(model: Model, call: SdkCall, fetch: Fetch): Promise<SdkResult> {
  const client = clients.get(model) ?? createClient(model, fetchOfCall);
  clients.set(model, client);
  const { signal } = new AbortController();
  fetches.set(signal, fetch);
  return (await client).doGenerate({ ...call, abortSignal: signal });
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
