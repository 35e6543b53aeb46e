export const MODEL_VENDORS = [
  'openai',
  'anthropic',
  'google',
  'bedrock',
  'openrouter',
  'ollama',
  'openai-compatible',
] as const;
export type VendorName = (typeof MODEL_VENDORS)[number];

export const REASONING_EFFORTS = ['none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max'] as const;

/** The wire formats that models speak. */
export type Wire = 'responses' | 'chat' | 'compatible' | 'anthropic' | 'google' | 'bedrock';

/** One language model, ready to be asked. */
export interface Model {
  /** `vendor:model`, as plans and reports show it. */
  name: string;
  vendor: VendorName;
  id: string;
  wire: Wire;
  baseUrl: string;
  key: string | undefined;
  /** Where the key comes from, for messages. */
  keyName: string;
  aws?: { region: string; accessKeyId?: string; secretAccessKey?: string; sessionToken?: string };
  temperature: number | undefined;
  reasoningEffort: (typeof REASONING_EFFORTS)[number] | undefined;
  maxOutputTokens: number;
  /** The user's own prices, in place of the list. */
  usdPer1m: { input: number; output: number } | undefined;
  /** False on this machine, where nobody bills. */
  mayCharge: boolean;
  ratePerSecond: number | undefined;
  concurrency: number;
  timeoutSeconds: number;
  /** A hash of all that changes its replies. */
  identity: string;
}

const FAMILIES = /claude|gemini|gemma|llama|mistral|mixtral|qwen|deepseek|grok|nova|command|phi|kimi|glm|smollm|gpt/;

/** Models of one family tend to like each other's answers. */
export function familyOf({ id }: Pick<Model, 'id'>): string {
  const name = id.toLowerCase().replace(/^.*\//, '');
  const family = /^o\d/.test(name) ? 'gpt' : (name.match(FAMILIES)?.[0] ?? name);
  return { gemma: 'gemini', mixtral: 'mistral' }[family] ?? family;
}
