import type { SentRequest } from '../core/exchange.js';
import { mapStrings } from '../core/json.js';
import { editBody } from './concessions.js';
import type { Model } from './model.js';
import { optionsFor } from './options.js';
import { generate, type SdkCall } from './sdk.js';
import { searchToolOf } from './search-tool.js';

export type Message = Exclude<SdkCall['prompt'][number], { role: 'system' }>;

/** A tool as the model sees it. Its parameters are required strings, each with its description. */
export interface ToolShape {
  name: string;
  description: string;
  parameters: Record<string, string>;
}

export interface Conversation {
  system: string;
  messages: Message[];
  tools?: ToolShape[];
  /** The tools may no longer be called. */
  closed?: boolean;
  /** The model has its maker's search tool, and no other, for this many calls. */
  maxSearches?: number;
}

export interface ToolCall {
  id: string;
  name: string;
  /** Parsed, or the raw text if it is not JSON. */
  input: unknown;
}

export const userMessage = (text: string): Message => ({ role: 'user', content: [{ type: 'text', text }] });

/** Drops the thinking that open models put before their reply. Some templates leave out its opening tag. */
export function withoutThinking(text: string): string {
  // A reply that opens as JSON has no thinking before it, though it may quote the tag from an answer.
  if (/^\s*(```|\{)/.test(text)) return text.trim();
  return text
    .replace(/^.*?<\/(think|thinking|reasoning)>/is, '')
    .replace(/^\s*<(think|thinking|reasoning)>.*/is, '')
    .trim();
}

/** Servers that speak Chat Completions often ignore `tool_choice`, and Bedrock has no way to say "none". */
const keepsClosedTools = ({ wire, concessions }: Model): boolean =>
  ['responses', 'anthropic', 'google'].includes(wire) && !concessions.includes('tool_choice');

export function sdkCall(model: Model, conversation: Conversation): SdkCall {
  const { system, closed, maxSearches } = conversation;
  const searchTool = maxSearches !== undefined && searchToolOf(model)?.declare(maxSearches);
  const bare = closed && !keepsClosedTools(model);
  const messages = bare ? withoutTools(model, conversation.messages) : conversation.messages;
  const tools = bare ? undefined : conversation.tools;
  return {
    ...optionsFor(model, [{ role: 'system', content: system }, ...messages], tools !== undefined, maxSearches),
    toolChoice: closed && !bare ? { type: 'none' } : undefined,
    tools: searchTool
      ? [searchTool]
      : tools?.map(({ name, description, parameters }) => ({
          type: 'function',
          name,
          description,
          inputSchema: {
            type: 'object',
            properties: Object.fromEntries(
              Object.entries(parameters).map(([key, about]) => [key, { type: 'string', description: about }]),
            ),
            required: Object.keys(parameters),
            additionalProperties: false,
          },
        })),
  };
}

const HALF = /\p{Cs}/u;

/** Half of a surrogate pair, as in a snippet that was cut inside an emoji, makes strict servers refuse the request. */
function wellFormed(conversation: Conversation): Conversation {
  let broken = false;
  mapStrings(conversation, (text) => {
    broken ||= HALF.test(text);
  });
  if (!broken) return conversation;
  const mend = (_: string, value: unknown): unknown =>
    typeof value === 'string' ? value.split(HALF).join('\ufffd') : value;
  return JSON.parse(JSON.stringify(conversation, mend));
}

// The SDK only translates, in both directions. Sending is left to our own client, which times, limits and records.

/** The vendor's request for the next turn. */
export function requestFor(model: Model, conversation: Conversation): Promise<SentRequest> {
  return new Promise((resolve, reject) => {
    const capture: typeof fetch = async (url, init) => {
      const headers = Object.fromEntries(new Headers(init?.headers));
      resolve({ method: 'POST', url: String(url), headers, body: editBody(model, String(init?.body)) });
      throw new Error('The request is sent elsewhere.');
    };
    generate(model, sdkCall(model, wellFormed(conversation)), capture).catch(reject);
  });
}

/** The temperature that the SDK lets through. It leaves it out for models that refuse one. */
export async function temperatureSent(model: Model): Promise<number | undefined> {
  const request = await requestFor(model, { system: '', messages: [userMessage('')] }).catch(() => undefined);
  return request && !request.body?.includes('"temperature":') ? undefined : model.temperature;
}

export function toolResults(results: { call: ToolCall; output: string }[]): Message {
  return {
    role: 'tool',
    content: results.map(({ call, output }) => ({
      type: 'tool-result',
      toolCallId: call.id,
      toolName: call.name,
      output: { type: 'text', value: output },
    })),
  };
}

/** The messages for a turn that offers no tools. Anthropic and Bedrock then take no tool messages, so they get them as text. */
function withoutTools({ wire }: Model, messages: Message[]): Message[] {
  if (wire !== 'anthropic' && wire !== 'bedrock') return messages;
  return messages.map(({ role, content }) => {
    const texts = content.flatMap((part) => {
      if (part.type === 'tool-call') return `I called ${part.toolName} with ${JSON.stringify(part.input)}.`;
      if (part.type === 'tool-result' && part.output.type === 'text') return part.output.value;
      return part.type === 'text' ? part.text : [];
    });
    const text = texts.join('\n\n');
    return role === 'assistant' ? { role, content: [{ type: 'text', text }] } : userMessage(text);
  });
}
