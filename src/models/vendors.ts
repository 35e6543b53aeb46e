import type { VendorName, Wire } from './model.js';

export interface ModelVendor {
  wire: Wire;
  /** Null where the user must give `base_url`. */
  baseUrl: string | null;
  baseUrlVariable?: string;
  /** Where its key is looked for. */
  keyVariables: string[];
  /** With no key, its cloud's own library finds credentials. These words name them in messages. */
  cloud?: string;
  /** The model that is used when a key is found and no model is named. */
  usual?: string;
  /** What an earlier release used in its place. The runs that began with it go on with it. */
  formerly?: string;
  /** Its name in the price list. */
  pricedAs?: string;
}

export const VENDORS: Record<VendorName, ModelVendor> = {
  openai: {
    wire: 'responses',
    baseUrl: 'https://api.openai.com/v1',
    baseUrlVariable: 'OPENAI_BASE_URL',
    keyVariables: ['OPENAI_API_KEY'],
    usual: 'gpt-5.6-terra',
    pricedAs: 'openai',
  },
  anthropic: {
    wire: 'anthropic',
    baseUrl: 'https://api.anthropic.com/v1',
    baseUrlVariable: 'ANTHROPIC_BASE_URL',
    keyVariables: ['ANTHROPIC_API_KEY'],
    usual: 'claude-sonnet-4-6',
    pricedAs: 'anthropic',
  },
  google: {
    wire: 'google',
    baseUrl: 'https://generativelanguage.googleapis.com/v1beta',
    keyVariables: ['GEMINI_API_KEY', 'GOOGLE_GENERATIVE_AI_API_KEY'],
    usual: 'gemini-3.6-flash',
    formerly: 'gemini-3.5-flash',
    pricedAs: 'google',
  },
  bedrock: {
    wire: 'bedrock',
    baseUrl: 'https://bedrock-runtime.{region}.amazonaws.com',
    keyVariables: ['AWS_BEARER_TOKEN_BEDROCK'],
    cloud: 'AWS_PROFILE, your AWS sign-in or AWS_BEARER_TOKEN_BEDROCK',
    usual: 'global.anthropic.claude-sonnet-4-6',
    pricedAs: 'aws',
  },
  openrouter: {
    wire: 'compatible',
    baseUrl: 'https://openrouter.ai/api/v1',
    keyVariables: ['OPENROUTER_API_KEY'],
    usual: 'openai/gpt-5.6-terra',
    pricedAs: 'openrouter',
  },
  azure: {
    wire: 'responses',
    baseUrl: 'https://{resource}.openai.azure.com/openai/v1',
    baseUrlVariable: 'AZURE_OPENAI_ENDPOINT',
    keyVariables: ['AZURE_API_KEY', 'AZURE_OPENAI_API_KEY'],
    pricedAs: 'azure',
  },
  vertex: {
    wire: 'google',
    baseUrl: 'https://{host}/v1/projects/{project}/locations/{region}/publishers/{maker}',
    keyVariables: ['GOOGLE_VERTEX_API_KEY'],
    cloud: 'GOOGLE_APPLICATION_CREDENTIALS, or sign in with "gcloud auth application-default login"',
    pricedAs: 'google',
  },
  ollama: { wire: 'compatible', baseUrl: 'http://127.0.0.1:11434/v1', keyVariables: [] },
  'openai-compatible': { wire: 'compatible', baseUrl: null, keyVariables: [] },
};
