import type { LanguageModel } from 'ai';
import { oncePer } from '../core/collections.js';
import type { Model } from './model.js';

type SdkModel = Extract<LanguageModel, { specificationVersion: 'v3' }>;
export type SdkCall = Parameters<SdkModel['doGenerate']>[0];
export type SdkResult = Awaited<ReturnType<SdkModel['doGenerate']>>;
type Fetch = typeof globalThis.fetch;

/** The SDK's client for compatible servers sends Gemini's thought signatures back only if it has this name. */
export const COMPATIBLE_NAME = 'google';

export const isOpenRouter = ({ vendor, baseUrl }: Model): boolean =>
  vendor === 'openrouter' || baseUrl.startsWith('https://openrouter.ai/');

async function createClient(model: Model, fetch: Fetch): Promise<SdkModel> {
  const { id, key, vendor, baseUrl: baseURL } = model;
  const settings = { baseURL, apiKey: key ?? 'none', fetch };
  switch (model.wire) {
    case 'responses':
    case 'chat':
      if (vendor === 'azure') return (await import('@ai-sdk/azure')).createAzure(settings)[model.wire](id);
      return (await import('@ai-sdk/openai')).createOpenAI(settings)[model.wire](id);
    case 'anthropic': {
      if (vendor !== 'vertex') return (await import('@ai-sdk/anthropic')).createAnthropic(settings)(id);
      const { createVertexAnthropic } = await import('@ai-sdk/google-vertex/anthropic');
      return createVertexAnthropic({
        baseURL: `${baseURL}/models`,
        fetch,
        generateAuthToken: async () => settings.apiKey,
      })(id);
    }
    case 'google':
      if (vendor === 'vertex') return (await import('@ai-sdk/google-vertex')).createVertex(settings)(id);
      return (await import('@ai-sdk/google')).createGoogleGenerativeAI(settings)(id);
    case 'bedrock': {
      const credentials = model.aws?.accessKeyId ? { ...model.aws, apiKey: '' } : { region: model.aws?.region };
      return (await import('@ai-sdk/amazon-bedrock')).createAmazonBedrock({ ...settings, ...credentials })(id);
    }
    case 'compatible': {
      if (isOpenRouter(model)) return (await import('@openrouter/ai-sdk-provider')).createOpenRouter(settings).chat(id);
      const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible');
      return createOpenAICompatible({ ...settings, apiKey: key, name: COMPATIBLE_NAME })(id);
    }
  }
}

// A client takes longer to build than to use, so a model has one. Each call's signal tells it which fetch is meant.
const clientOf = oncePer((model: Model) => createClient(model, fetchOfCall));
const fetches = new WeakMap<AbortSignal, Fetch>();

const fetchOfCall: Fetch = (url, init) =>
  (init?.signal && fetches.get(init.signal)?.(url, init)) ?? Promise.reject(new Error('The SDK may fetch nothing.'));

/** Has the AI SDK make one call. It reaches nothing but `fetch`. */
export async function generate(model: Model, call: SdkCall, fetch: Fetch): Promise<SdkResult> {
  const { signal } = new AbortController();
  fetches.set(signal, fetch);
  return (await clientOf(model)).doGenerate({ ...call, abortSignal: signal });
}
