import { expect } from 'vitest';
import { bench } from '../support/model-run.js';
import { numberedQueries } from '../support/server.js';

export const KEY = 'key-0123456789abcdef';
export const input = { objective: 'question 0' };

export const chat = (calls, usage) => ({
  choices: [
    {
      index: 0,
      finish_reason: calls ? 'tool_calls' : 'stop',
      message: calls
        ? {
            role: 'assistant',
            tool_calls: [
              { id: 'call_1', type: 'function', function: { name: 'search', arguments: JSON.stringify(input) } },
            ],
          }
        : { role: 'assistant', content: 'answer0' },
    },
  ],
  usage: { prompt_tokens: 1000, completion_tokens: 100, ...usage },
});

export const bedrock = {
  path: '/model/us.anthropic.claude-sonnet-4-6/converse',
  sends: { inferenceConfig: { maxTokens: 4096 }, additionalModelRequestFields: { output_config: { effort: 'low' } } },
  usd: 0.00495,
  reply: (calls) => ({
    output: {
      message: {
        role: 'assistant',
        content: [calls ? { toolUse: { toolUseId: 't1', name: 'search', input } } : { text: 'answer0' }],
      },
    },
    stopReason: calls ? 'tool_use' : 'end_turn',
    usage: { inputTokens: 1000, outputTokens: 100, totalTokens: 1100 },
  }),
};

/** Each reply counts 1,000 tokens in and 100 out, thinking included. `usd` is what that costs. */
export const WIRES = {
  'OpenAI Responses': {
    model: { use: 'openai:gpt-5-mini', api: 'responses' },
    path: '/v1/responses',
    headers: { authorization: `Bearer ${KEY}` },
    sends: { reasoning: { effort: 'low' }, max_output_tokens: 4096, store: false },
    usd: 0.00045,
    reply: (calls) => ({
      id: 'resp_1',
      output: [
        calls
          ? { type: 'function_call', id: 'fc_1', call_id: 'call_1', name: 'search', arguments: JSON.stringify(input) }
          : {
              type: 'message',
              id: 'msg_1',
              role: 'assistant',
              content: [{ type: 'output_text', text: 'answer0', annotations: [] }],
            },
      ],
      usage: { input_tokens: 1000, output_tokens: 100 },
    }),
  },
  'OpenAI Chat Completions': {
    model: { use: 'openai:gpt-5-mini' },
    path: '/v1/chat/completions',
    headers: { authorization: `Bearer ${KEY}` },
    sends: { reasoning_effort: 'low', max_completion_tokens: 4096 },
    usd: 0.00036,
    reply: (calls) => chat(calls, { prompt_tokens_details: { cached_tokens: 400 } }),
  },
  OpenRouter: {
    model: { use: 'openrouter:openai/gpt-5-mini' },
    path: '/api/v1/chat/completions',
    headers: { authorization: `Bearer ${KEY}` },
    sends: { model: 'openai/gpt-5-mini', reasoning: { effort: 'low' }, max_tokens: 4096 },
    usd: 0.007,
    reply: (calls) => chat(calls, { cost: 0.007 }),
  },
  Anthropic: {
    model: { use: 'anthropic:claude-sonnet-4-6' },
    path: '/v1/messages',
    headers: { 'x-api-key': KEY },
    sends: { output_config: { effort: 'low' }, max_tokens: 4096 },
    usd: 0.0045,
    reply: (calls) => ({
      type: 'message',
      content: [
        { type: 'thinking', thinking: 'Perhaps answer5.', signature: 'sig' },
        calls ? { type: 'tool_use', id: 'toolu_1', name: 'search', input } : { type: 'text', text: 'answer0' },
      ],
      stop_reason: calls ? 'tool_use' : 'end_turn',
      usage: { input_tokens: 1000, output_tokens: 100 },
    }),
  },
  Google: {
    model: { use: 'google:gemini-3-flash-preview' },
    path: '/v1beta/models/gemini-3-flash-preview:generateContent',
    headers: { 'x-goog-api-key': KEY },
    sends: { generationConfig: { maxOutputTokens: 4096, thinkingConfig: { thinkingLevel: 'low' } } },
    returns: 'signature-1',
    usd: 0.0008,
    reply: (calls) => ({
      candidates: [
        {
          content: {
            role: 'model',
            parts: [
              calls
                ? { functionCall: { name: 'search', args: input }, thoughtSignature: 'signature-1' }
                : { text: 'answer0' },
            ],
          },
          finishReason: 'STOP',
        },
      ],
      usageMetadata: {
        promptTokenCount: 1000,
        candidatesTokenCount: 40,
        thoughtsTokenCount: 60,
        totalTokenCount: 1100,
      },
    }),
  },
  'Bedrock, with a key': {
    ...bedrock,
    model: { use: 'bedrock:us.anthropic.claude-sonnet-4-6' },
    headers: { authorization: `Bearer ${KEY}` },
  },
  'Bedrock, signed': {
    ...bedrock,
    model: { use: 'bedrock:us.anthropic.claude-sonnet-4-6', api_key: undefined, region: 'eu-west-1' },
    headers: {
      authorization: expect.stringMatching(/^AWS4-HMAC-SHA256 Credential=AKIDEXAMPLE0\/\d+\/eu-west-1\/bedrock/),
    },
  },
};

/** A project whose answering model is on this server. */
export const lookupOn = (
  server,
  model,
  settings = {},
  env = `AWS_ACCESS_KEY_ID=AKIDEXAMPLE0\nAWS_SECRET_ACCESS_KEY=${KEY}\n`,
) =>
  bench({
    queries: numberedQueries(1),
    files: { '.env': `MODEL_KEY=${KEY}\n${env}` },
    settings: () => ({
      models: { answer: { base_url: server.url, api_key: `\${MODEL_KEY}`, reasoning_effort: 'low', ...model } },
      ...settings,
    }),
  });

export const agentOn = (server, model, env) => lookupOn(server, model, { protocol: 'agent', max_tool_calls: 1 }, env);
