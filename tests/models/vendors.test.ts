import { describe, expect, it } from 'vitest';
import { valuesOf } from '../support/model-run.js';
import { providerIn } from '../support/project.js';
import { send, serve } from '../support/server.js';
import { agentOn, bedrock, chat, input, WIRES } from './wires.js';

describe("each model vendor's wire format", () => {
  it.each(Object.entries(WIRES))('%s', async (_, { model, path, headers, sends, returns = '', usd, reply }) => {
    const server = await serve(({ body }) => reply(!body.includes('It is answer0')));
    const { run, stored } = await agentOn(server, model);
    const report = await run();
    expect(valuesOf(report, 'alpha')).toMatchObject({ accuracy: 1, search_calls: 1, model_tokens: 2200 });
    expect(valuesOf(report, 'alpha').answer_cost_usd).toBeCloseTo(2 * usd, 7);
    expect(server.requests[0]).toMatchObject({ path, headers, json: sends });
    expect(server.requests[1].body).toContain(returns);
    expect((await stored())[0].detail.answer).toBe('answer0');
    await run({ continue: report.run.id });
    expect(server.requests).toHaveLength(2);
  });

  const search = { name: 'search', arguments: input };
  const bareChat = (calls) => ({
    choices: [{ message: calls ? { tool_calls: [{ function: search }] } : { content: [{ text: 'answer0' }] } }],
  });
  it.each([
    ['OpenAI Chat Completions', bareChat],
    ['OpenRouter', (calls) => ({ ...bareChat(calls), created: 'today', usage: { total_tokens: 5 } })],
    [
      'OpenAI Responses',
      (calls) => ({ output: [calls ? { type: 'function_call', ...search } : { content: [{ text: 'answer0' }] }] }),
    ],
    ['Anthropic', (calls) => ({ content: WIRES.Anthropic.reply(calls).content })],
    ['Google', (calls) => ({ candidates: [{ content: WIRES.Google.reply(calls).candidates[0].content }] })],
    [
      'Bedrock, with a key',
      (calls) => ({ output: { message: { content: bedrock.reply(calls).output.message.content } } }),
    ],
  ])('%s is read without its optional fields, at an unknown cost', async (wire, reply) => {
    const server = await serve(({ body }) => reply(!body.includes('It is answer0')));
    const values = valuesOf(await (await agentOn(server, WIRES[wire].model)).run(), 'alpha');
    expect(values).toMatchObject({ accuracy: 1, search_calls: 1, answer_cost_usd: null, total_cost_usd: null });
    expect(values).not.toHaveProperty('model_tokens');
  });

  it.each([
    ['openai:gpt-5-mini', undefined],
    ['openai:gpt-4.1', 0],
  ])('gives in the method the temperature that %s was sent', async (use, temperature) => {
    const server = await serve(() => chat(false));
    const { method } = await (await agentOn(server, { use, reasoning_effort: undefined })).run();
    expect(server.requests[0].json.temperature).toBe(temperature);
    expect(method.settings.answer_model).toContain(`temperature ${temperature ?? 'default'},`);
  });

  it.each([
    ['no_credit', 429, { error: { code: 'insufficient_quota', message: 'Quota exceeded.' } }],
    ['no_credit', 400, { error: { message: 'Your credit balance is too low.' } }],
    ['bad_key', 400, { error: { message: 'Not valid.', details: [{ reason: 'API_KEY_INVALID' }] } }],
  ])('leaves trials pending on %s, sent as %i', async (code, status, body) => {
    const server = await serve((_, response) => send(response, status, body));
    const report = await (await agentOn(server, { use: 'openai:gpt-5-mini' })).run();
    expect(providerIn(report, 'alpha').trials.pending).toBe(1);
    expect(report.warnings.map((warning) => warning.code)).toContain(code);
  });
});
