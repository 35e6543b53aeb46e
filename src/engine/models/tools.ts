import { allDone } from '../../core/collections.js';
import { isObject } from '../../core/json.js';
import { type Message, type ToolCall, type ToolShape, toolResults, userMessage } from '../../models/conversation.js';
import type { Model } from '../../models/model.js';
import { askModel, type Caller, type ModelReply } from './call.js';
import type { Asking } from './caller.js';
import { shortened } from './overflow.js';

export interface Tool extends ToolShape {
  /** Gives what the model is shown, with untrusted text fenced. `number` counts the loop's calls from 1, the same on a replay. */
  run(input: Record<string, string>, number: number): Promise<string>;
}

export interface ToolTask extends Pick<Asking, 'purpose' | 'system' | 'takesAnyReply'> {
  user: string;
  tools: Tool[];
  /** Every call counts: parallel, failed and malformed ones too. */
  maxCalls: number;
}

export interface ToolLoop {
  /** The final turn, or the failure that ended the loop. */
  last: ModelReply;
  /** Every turn that succeeded, with what its calls were given. `number` is null for a call past the limit. */
  turns: {
    reply: Extract<ModelReply, { ok: true }>;
    results: { call: ToolCall; number: number | null; output: string }[];
    /** The conversation was shortened just before it. */
    shortened?: true;
  }[];
  /** How often the conversation outgrew the context. */
  overflows: number;
}

const NONE_LEFT = 'No tool calls are left. Give your final reply now, from what you have.';

function runCall(tools: Tool[], { name, input }: ToolCall, number: number): Promise<string> | string {
  const tool = tools.find((known) => known.name === name);
  if (!tool) return `There is no such tool. Use ${tools.map((known) => known.name).join(' or ')}.`;
  const values: Record<string, string> = {};
  for (const parameter of Object.keys(tool.parameters)) {
    const value = isObject(input) ? input[parameter] : undefined;
    if (typeof value !== 'string' || value.trim() === '')
      return `The call failed: "${parameter}" must be given as text.`;
    values[parameter] = value;
  }
  return tool.run(values, number);
}

function messagesOf({ reply, results }: ToolLoop['turns'][number], outputs: string[] = []): Message[] {
  return [reply.message, toolResults(results.map(({ call }, at) => ({ call, output: outputs[at] ?? '' })))];
}

/**
 * Lets a model call tools until it replies or its calls are used up; then it must reply. A conversation that outgrows
 * the context is shortened and sent again. Running it again replays what was done.
 */
export async function runToolLoop(caller: Caller, model: Model, task: ToolTask): Promise<ToolLoop> {
  const { user, tools, maxCalls, ...asking } = task;
  const turns: ToolLoop['turns'] = [];
  let outputs: string[][] = [];
  let [overflows, seen] = [0, 0];
  for (let used = 0; ; ) {
    const messages = [userMessage(user), ...turns.flatMap((turn, at) => messagesOf(turn, outputs[at]))];
    const open = used < maxCalls && tools.length > 0;
    const closing = used > 0 ? { messages: [...messages, userMessage(NONE_LEFT)], tools, closed: true } : { messages };
    const turn = open ? { messages, tools } : closing;
    const last = await askModel(caller, model, { ...asking, ...turn });
    if (!last.ok) {
      if (last.tooLong && used > 0) overflows++;
      const shorter = last.tooLong && shortened(outputs);
      if (!shorter) return { last, turns, overflows };
      outputs = shorter;
      continue;
    }
    const results = await allDone(
      (open ? last.toolCalls : []).map(async (call) => {
        const number = used < maxCalls ? ++used : null;
        return { call, number, output: number === null ? NONE_LEFT : await runCall(tools, call, number) };
      }),
    );
    turns.push({ reply: last, results, shortened: overflows > seen || undefined });
    seen = overflows;
    if (results.length === 0) return { last, turns, overflows };
    outputs.push(results.map(({ output }) => output));
  }
}
