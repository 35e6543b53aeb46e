import type { SentRequest } from '../core/exchange.js';
import type { Concession, Model, Wire } from './model.js';

interface Rule {
  /** What an error names. */
  named: RegExp;
  /** Whether the request had it. */
  applies(model: Model, body: string): boolean;
  /** For the report's method. */
  note: string;
}

const speaksChat = ({ wire }: Model): boolean => wire === 'chat' || wire === 'compatible';
const has =
  (field: RegExp): Rule['applies'] =>
  (_, body) =>
    field.test(body);

/** In the order in which they are tried. The cap on output is never given up, since the budget rests on it. */
export const CONCESSIONS: Record<Concession, Rule> = {
  responses_api: {
    named: /v1\/responses/,
    applies: (model) => speaksChat(model) && !model.wireIsSet && model.vendor !== 'openrouter',
    note: 'is called through the Responses API, as its server asks',
  },
  token_cap: {
    named: /max_completion_tokens|['"`]max_tokens['"`] is not/,
    applies: speaksChat,
    note: 'is given its cap on output under the other of the names max_tokens and max_completion_tokens',
  },
  temperature: {
    named: /temperature/i,
    applies: has(/"temperature":/),
    note: 'is sent no temperature, since it takes none',
  },
  usual_effort: {
    named: /\b(none|minimal|xhigh|max|disabled)\b|budget 0|thinking mode/i,
    applies: ({ reasoningEffort = 'low' }) => !['low', 'medium', 'high'].includes(reasoningEffort),
    note: 'does not take the reasoning effort that was set, and is sent the nearer of low and high',
  },
  reasoning_effort: {
    named: /reasoning|thinking|effort/i,
    applies: ({ reasoningEffort }) => reasoningEffort !== undefined,
    note: 'does not take the reasoning effort that was set, and thinks as it does by default',
  },
  caching: {
    named: /cache|caching/i,
    applies: has(/"(cache_control|cachePoint|prompt_cache_key)":/),
    note: 'is not asked to cache prompts, since it refuses that',
  },
  tool_choice: {
    named: /tool_choice|function_?calling_?config/i,
    applies: has(/"(tool_choice|functionCallingConfig)":/),
    note: 'is sent no tool_choice, since it takes none',
  },
  store: { named: /\bstore\b/, applies: has(/"store":/), note: 'is not sent "store", since it refuses that' },
  include: {
    named: /['"`]include['"`]|^include$|encrypted content/im,
    applies: has(/"include":/),
    note: 'is not sent "include", since it refuses that',
  },
};

export const isConcession = (name: unknown): name is Concession => Object.hasOwn(CONCESSIONS, String(name));

const REFUSES =
  /unsupported|not (\w+ )?(support|permit|allow|accept|enabled)|n't (support|allow)|deprecated|unrecogni[sz]ed|unknown|unexpected|extraneous|invalid (value|temp|param)|is invalid|only (\w+ )?(support|works|allow|the default)|(should|must) be/i;

/** What to do without, where a server's error names a parameter of the request that it refuses. */
export function concessionFor(model: Model, words: string, body: string): Concession | undefined {
  if (!REFUSES.test(words)) return undefined;
  return Object.keys(CONCESSIONS)
    .filter(isConcession)
    .filter((name) => !model.concessions.includes(name))
    .find((name) => CONCESSIONS[name].named.test(words) && CONCESSIONS[name].applies(model, body));
}

/** What is known without asking. Gemini ignores a temperature from 3.5 Flash on, so no error would tell. */
export async function knownConcessions({ id, wire, temperature, reasoningEffort }: Model): Promise<Concession[]> {
  const [, major = 0, minor = 0] = /gemini-(\d+)(?:\.(\d+))?/.exec(id) ?? [];
  const gemini = Number(major) * 100 + Number(minor);
  const claude =
    id.includes('claude-') && (wire === 'bedrock' || wire === 'anthropic')
      ? (await import('@ai-sdk/anthropic/internal')).getModelCapabilities(id)
      : undefined;
  const takesNone = gemini >= 305 || (wire === 'bedrock' && claude?.rejectsSamplingParameters);
  // Where thinking cannot be turned off, the SDK knows the least that Anthropic's own API takes.
  const alwaysThinks = claude?.rejectsThinkingDisabled && (wire === 'bedrock' || !claude.supportsBetweenToolsThinking);
  const known: Concession[] = [];
  if (temperature !== undefined && takesNone) known.push('temperature');
  if (reasoningEffort === 'none' && alwaysThinks) known.push('usual_effort');
  if (reasoningEffort === 'minimal' && (claude || wire === 'bedrock')) known.push('usual_effort');
  if (reasoningEffort === 'max' && wire === 'google') known.push('usual_effort');
  return known;
}

const NEARER: Record<string, 'low' | 'high'> = { none: 'low', minimal: 'low', xhigh: 'high', max: 'high' };

/** The model as it is really asked. Its identity stays that of the settings. */
export function conceding(model: Model, concessions: readonly Concession[]): Model {
  const made = (name: Concession): boolean => concessions.includes(name);
  const effort = made('reasoning_effort') ? undefined : model.reasoningEffort;
  return {
    ...model,
    concessions,
    wire: made('responses_api') ? 'responses' : model.wire,
    temperature: made('temperature') ? undefined : model.temperature,
    reasoningEffort: effort && made('usual_effort') ? (NEARER[effort] ?? effort) : effort,
  };
}

/** The wire that a stored request was sent on. */
export function wireOf({ wire }: Model, { url }: SentRequest): Wire {
  if (/\/responses(\?|$)/.test(url)) return 'responses';
  return wire === 'responses' && /\/chat\/completions(\?|$)/.test(url) ? 'chat' : wire;
}

/** The concessions for which the SDK has no option. */
export function editBody({ concessions, wire }: Model, body: string): string {
  const swaps = concessions.includes('token_cap');
  const drops = concessions.filter((name) => name === 'store' || name === 'include');
  if (wire === 'bedrock' || (!swaps && drops.length === 0)) return body;
  const fields = JSON.parse(body);
  if (swaps) [fields.max_tokens, fields.max_completion_tokens] = [fields.max_completion_tokens, fields.max_tokens];
  for (const name of drops) fields[name] = undefined;
  return JSON.stringify(fields);
}
