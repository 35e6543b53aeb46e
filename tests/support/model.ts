import { serve } from './server.js';

const textOf = ({ content }) =>
  typeof content === 'string' ? content : (content ?? []).map((part) => part.text ?? '').join('');

/** What stands between the first pair of these tags. */
export const between = (tag, text) => text.match(new RegExp(`<${tag}>\\n?(.*?)\\n?</${tag}>`, 's'))?.[1];

export const grade = (label, more = {}) => JSON.stringify({ grade: label, reason: 'Scripted.', ...more });

/**
 * A scripted OpenAI-compatible server. `script(asked, response)` gets `{ model, system, user, messages, tools,
 * toolResults, request }`. It returns the reply's text, or `{ text, calls: [{ name, input }], usage, finish }`,
 * or writes the response itself. Each reply counts 100 tokens in and 10 out.
 */
export async function serveModel(script) {
  const asked = [];
  const server = await serve(async (request, response) => {
    const { model, messages, tools } = request.json;
    const of = (role) => messages.filter((message) => message.role === role).map(textOf);
    const turn = {
      model,
      messages,
      tools,
      request,
      system: of('system')[0],
      user: of('user')[0],
      toolResults: of('tool'),
    };
    asked.push(turn);
    const reply = await script(turn, response);
    if (reply === undefined || reply === response) return undefined;
    const { text = null, calls, usage, finish } = typeof reply === 'string' ? { text: reply } : reply;
    const tool_calls = calls?.map(({ name, input }, index) => ({
      id: `call_${messages.length}_${index}`,
      type: 'function',
      function: { name, arguments: typeof input === 'string' ? input : JSON.stringify(input) },
    }));
    const message = { role: 'assistant', content: text, tool_calls };
    return {
      model,
      choices: [{ index: 0, message, finish_reason: finish ?? (calls ? 'tool_calls' : 'stop') }],
      usage: usage === undefined ? { prompt_tokens: 100, completion_tokens: 10, total_tokens: 110 } : usage,
    };
  });
  return {
    ...server,
    asked,
    /** The settings for a model of this name on this server. */
    model: (model, extra = {}) => ({ use: 'openai-compatible', model, base_url: `${server.url}/v1`, ...extra }),
    askedOf: (model) => asked.filter((turn) => turn.model === model),
  };
}
