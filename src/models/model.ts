export const MODEL_VENDORS = [
  'openai',
  'anthropic',
  'google',
  'bedrock',
  'openrouter',
  'azure',
  'vertex',
  'ollama',
  'openai-compatible',
] as const;
export type VendorName = (typeof MODEL_VENDORS)[number];

export const REASONING_EFFORTS = ['none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max'] as const;

/** The wire formats that models speak. */
export type Wire = 'responses' | 'chat' | 'compatible' | 'anthropic' | 'google' | 'bedrock';

/** A way in which requests differ from the settings, because the model takes no other. */
export type Concession =
  | 'responses_api'
  | 'token_cap'
  | 'temperature'
  | 'usual_effort'
  | 'reasoning_effort'
  | 'caching'
  | 'tool_choice'
  | 'store'
  | 'include';

/** One language model, ready to be asked. */
export interface Model {
  /** `vendor:model`, as plans and reports show it. */
  name: string;
  vendor: VendorName;
  id: string;
  wire: Wire;
  /** The user chose the wire, so it is never changed. */
  wireIsSet: boolean;
  baseUrl: string;
  key: string | undefined;
  /** Where the key comes from, for messages. */
  keyName: string;
  aws?: { region: string; accessKeyId?: string; secretAccessKey?: string; sessionToken?: string };
  /** Set where there is no key, and the cloud's own library finds the credentials. It holds the variables that steer it. */
  cloud?: Record<string, string | undefined>;
  temperature: number | undefined;
  reasoningEffort: (typeof REASONING_EFFORTS)[number] | undefined;
  maxOutputTokens: number;
  concessions: readonly Concession[];
  /** The user's own prices, in place of the list. */
  usdPer1m: { input: number; output: number; cachedInput?: number } | undefined;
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
