import type { Reply } from '../core/exchange.js';
import { digest, parseJson } from '../core/json.js';
import {
  type Conversation,
  type Message,
  sdkCall,
  type ToolCall,
  userMessage,
  withoutThinking,
} from './conversation.js';
import { type Ending, endingOf } from './ending.js';
import type { Model } from './model.js';
import { searchesBilled } from './price.js';
import { generate, type SdkResult } from './sdk.js';
import { filledIn } from './sparse.js';

type AssistantMessage = Extract<Message, { role: 'assistant' }>;

export interface Said {
  /** Without any thinking. */
  text: string;
  toolCalls: ToolCall[];
  /** The cap on output cut it short. */
  cutOff: boolean;
  ending: Ending;
  /** How many searches with its maker's tool are billed. */
  searches: number;
  /** The model's name for itself, where the reply has one. */
  answeredAs: string | undefined;
  /** The turn, to be sent back when the conversation goes on. */
  message: AssistantMessage;
}

function turnOf({ content }: SdkResult, body: Buffer): AssistantMessage['content'] {
  return content.flatMap((part, index): AssistantMessage['content'] => {
    const providerOptions = part.providerMetadata;
    if (part.type === 'text' || part.type === 'reasoning')
      return [{ type: part.type, text: part.text, providerOptions }];
    if (part.type === 'tool-result') {
      const { toolCallId, toolName, isError, result: value } = part;
      return [
        {
          type: 'tool-result',
          toolCallId,
          toolName,
          output: { type: isError ? 'error-json' : 'json', value },
          providerOptions,
        },
      ];
    }
    if (part.type !== 'tool-call') return [];
    // Where the vendor gives no id the SDK draws one at random, which would keep a resumed conversation from replaying.
    const given = part.toolCallId !== '' && body.includes(part.toolCallId);
    const toolCallId = given ? part.toolCallId : `call_${digest(body, 8)}_${index}`;
    const { toolName, providerExecuted } = part;
    return [
      {
        type: 'tool-call',
        toolCallId,
        toolName,
        input: parseJson(part.input, part.input),
        providerExecuted,
        providerOptions,
      },
    ];
  });
}

/** What the model said in a reply. @throws if the reply is not in the vendor's format. */
export async function saidIn(model: Model, conversation: Conversation, { body }: Reply): Promise<Said> {
  const json = JSON.parse(new TextDecoder().decode(body));
  const whole = filledIn(model.wire, json);
  const ending = endingOf(model.wire, json);
  const name: unknown = json.model ?? json.modelVersion;
  // The messages play no part in reading a reply.
  const result = await generate(model, sdkCall(model, { ...conversation, messages: [userMessage('.')] }), async () =>
    Response.json(whole),
  );
  const content = turnOf(result, body);
  return {
    text: withoutThinking(content.map((part) => (part.type === 'text' ? part.text : '')).join('')),
    toolCalls: content.flatMap((part) =>
      part.type === 'tool-call' && !part.providerExecuted
        ? { id: part.toolCallId, name: part.toolName, input: part.input }
        : [],
    ),
    cutOff: ending.kind === 'length',
    ending,
    searches: searchesBilled(model, json),
    answeredAs: typeof name === 'string' && name !== '' ? name.slice(0, 200) : undefined,
    message: { role: 'assistant', content },
  };
}
