import { describe, expect, it } from 'vitest';
import { bench, reader, valuesOf } from '../support/model-run.js';
import { providerIn } from '../support/project.js';
import { numberedQueries, send, serve } from '../support/server.js';
import { agentOn, chat, lookupOn, WIRES } from './wires.js';

const refuse = (response, message, param) => send(response, 400, { error: { message, param } });
const replyOf =
  (wire) =>
  ({ body }) =>
    WIRES[wire].reply(!body.includes('It is answer0'));

describe('where a server names a parameter that it refuses', () => {
  it('the run does without it for every provider, asks no more with it, and says so', async () => {
    const writer = (turn, response) => {
      const { max_tokens, temperature } = turn.request.json;
      if (max_tokens)
        return refuse(
          response,
          "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.",
        );
      if (temperature !== undefined)
        return refuse(response, "Unsupported value: 'temperature' does not support 0 with this model.", 'temperature');
      return reader(turn);
    };
    const { run, rescore, llm, cli } = await bench({
      queries: numberedQueries(5),
      providers: ['alpha', 'beta'],
      models: { writer },
    });
    const report = await run();
    expect(['alpha', 'beta'].map((name) => valuesOf(report, name).accuracy)).toEqual([1, 1]);
    expect(llm.requests.at(-1).json.max_completion_tokens).toBe(4096);
    const asked = llm.requests.length;
    expect(asked).toBeLessThanOrEqual(10 + 4);
    const { settings } = (await rescore()).method;
    expect(llm.requests).toHaveLength(asked);
    expect(settings.answer_model).toContain('temperature default');
    expect(settings.requests_adapted.join()).toMatch(/max_completion_tokens.*no temperature/);
    await cli(['export', '--format', 'bundle', '-o', 'out']);
    expect((await cli(['verify', 'out'])).code).toBe(0);
  });

  it('an agent moves to the Responses API, unless "api" was set', async () => {
    const server = await serve((request, response) =>
      request.path.endsWith('/responses')
        ? replyOf('OpenAI Responses')(request)
        : refuse(
            response,
            "Function tools with reasoning_effort are not supported for gpt-5.6-terra in /v1/chat/completions. To use function tools, use /v1/responses or set reasoning_effort to 'none'.",
            'reasoning_effort',
          ),
    );
    const model = { use: 'openai:gpt-5.6-terra', reasoning_effort: undefined };
    const values = valuesOf(await (await agentOn(server, model)).run(), 'alpha');
    expect(values).toMatchObject({ accuracy: 1, model_tokens: 2200 });
    const { warnings } = await (await agentOn(server, { ...model, api: 'chat' })).run();
    expect(warnings.find(({ code }) => code === 'model_failing').message).toContain('"api: responses"');
  });

  it('an effort that is out of range gives way to the nearest', async () => {
    const server = await serve(({ body }, response) =>
      body.includes('minimal')
        ? refuse(response, 'Thinking level MINIMAL is not supported for this model.')
        : WIRES.Google.reply(false),
    );
    const { method } = await (
      await lookupOn(server, { use: 'google:gemini-3.8-flash', reasoning_effort: 'none' })
    ).run();
    expect(server.requests[1].json.generationConfig.thinkingConfig).toEqual({ thinkingLevel: 'low' });
    expect(method.settings.answer_model).toContain('reasoning effort low');
  });

  it('an error that only quotes the prompt changes nothing', async () => {
    const detail = [{ msg: 'Unsupported content.', input: 'What temperature is the rate limit?' }];
    const { run, llm } = await bench({ models: { writer: (_, response) => send(response, 422, { detail }) } });
    await run();
    expect(llm.requests.map(({ json }) => json.temperature)).toEqual([0, 0]);
  });
});

describe('a model is sent what it is known to take', () => {
  const BEDROCK = 'Bedrock, with a key';
  it.each([
    ['bedrock:global.anthropic.claude-sonnet-5-5', undefined, BEDROCK, { inferenceConfig: { maxTokens: 4096 } }],
    ['google:gemini-3.6-flash', undefined, 'Google', { generationConfig: { maxOutputTokens: 4096 } }],
    ['anthropic:claude-sonnet-5', 'none', 'Anthropic', { thinking: { type: 'disabled' } }],
    ['anthropic:claude-opus-5-5', 'none', 'Anthropic', { output_config: { effort: 'low' } }],
    ['anthropic:claude-sonnet-4-6', 'minimal', 'Anthropic', { output_config: { effort: 'low' } }],
    [
      'anthropic:claude-haiku-4-5',
      'medium',
      'Anthropic',
      { thinking: { type: 'enabled', budget_tokens: 2048 }, max_tokens: 4096 },
    ],
    [
      'bedrock:us.anthropic.claude-sonnet-5',
      'none',
      BEDROCK,
      { additionalModelRequestFields: { thinking: { type: 'disabled' } } },
    ],
    [
      'bedrock:us.anthropic.claude-sonnet-4-5-20250929-v1:0',
      'low',
      BEDROCK,
      { additionalModelRequestFields: { thinking: { budget_tokens: 1024 } }, inferenceConfig: { maxTokens: 4096 } },
    ],
    ['google:gemini-4-argon', 'none', 'Google', { generationConfig: { thinkingConfig: { thinkingLevel: 'minimal' } } }],
    ['google:gemini-2.5-flash', 'high', 'Google', { generationConfig: { thinkingConfig: { thinkingBudget: 3072 } } }],
    ['azure:our-deployment', 'high', 'OpenAI Responses', { reasoning: { effort: 'high' } }],
  ])('%s at effort %s', async (use, reasoning_effort, wire, sent) => {
    const server = await serve(() => WIRES[wire].reply(false));
    const { method } = await (await lookupOn(server, { use, reasoning_effort })).run();
    expect(server.requests).toHaveLength(1);
    expect(server.requests[0].json).toMatchObject(sent);
    expect(server.requests[0].body).not.toContain('temperature');
    expect(method.settings.answer_model).toContain('temperature default');
  });

  it.each([
    [
      'openrouter:google/gemini-3.6-flash',
      (message) =>
        Object.assign(message, {
          reasoning_details: [{ type: 'reasoning.encrypted', data: 'sig-1', id: 'call_1', format: 'google-gemini-v1' }],
        }),
    ],
    [
      'openai-compatible:gemini-3.6-flash',
      (message) => Object.assign(message.tool_calls[0], { extra_content: { google: { thought_signature: 'sig-1' } } }),
    ],
  ])('%s gets its thought signature back', async (use, sign) => {
    const server = await serve(({ body }) => {
      const reply = chat(!body.includes('It is answer0'));
      if (reply.choices[0].message.tool_calls) sign(reply.choices[0].message);
      return reply;
    });
    await (await agentOn(server, { use })).run();
    expect(server.requests[1].body).toContain('sig-1');
  });

  it('half an emoji from a vendor is mended', async () => {
    const find = () => ({
      results: [{ url: 'https://a.example', title: 'Cut \ud83d', text: 'answer0 \ud83d\ude00 \\ud83d' }],
    });
    const { run, llm } = await bench({ queries: numberedQueries(1), find, models: { writer: reader } });
    await run();
    expect(llm.asked[0].user.isWellFormed()).toBe(true);
    expect(llm.asked[0].user).toContain('\ud83d\ude00 \\ud83d');
  });

  it.each([
    ['Google', { toolConfig: { functionCallingConfig: { mode: 'NONE' } } }],
    ['Anthropic', { tool_choice: { type: 'none' } }],
  ])("an agent's last turn on %s keeps its tools, and may call none", async (wire, sent) => {
    const server = await serve(replyOf(wire));
    await (await agentOn(server, WIRES[wire].model)).run();
    expect(server.requests[1].json).toMatchObject({ ...sent, tools: server.requests[0].json.tools });
  });
});

describe('the reason why a model stopped', () => {
  it.each([
    ['Anthropic', { stop_reason: 'refusal' }, /declined the request \(refusal\)/],
    ['Anthropic', { stop_reason: 'max_tokens' }, /max_output_tokens/],
    ['Anthropic', { stop_reason: 'model_context_window_exceeded' }, /cannot read a prompt/],
    ['Bedrock, with a key', { stopReason: 'guardrail_intervened' }, /declined/],
    ['Google', { candidates: [{ finishReason: 'MALFORMED_FUNCTION_CALL' }] }, /MALFORMED_FUNCTION_CALL/],
    ['Google', { candidates: undefined, promptFeedback: { blockReason: 'SAFETY' } }, /declined/],
    [
      'OpenAI Responses',
      { status: 'incomplete', incomplete_details: { reason: 'max_output_tokens' } },
      /max_output_tokens/,
    ],
    ['OpenAI Responses', { status: 'failed', error: { code: 'insufficient_quota', message: 'No.' } }, /no credit/],
    [
      'OpenRouter',
      { choices: [{ message: { content: 'ans' }, error: { code: 502, message: 'Upstream broke.' } }] },
      /Upstream broke/,
    ],
  ])('is read on %s: %j', async (wire, ending, message) => {
    const server = await serve(() => ({ ...WIRES[wire].reply(false), ...ending }));
    const report = await (await lookupOn(server, WIRES[wire].model, { retries: 0 })).run();
    expect(providerIn(report, 'alpha').trials.pending).toBe(1);
    expect(report.warnings.map((warning) => warning.message).join()).toMatch(message);
  });

  it('is a failed task where Gemini still calls a tool in its last turn', async () => {
    const server = await serve(({ body }) =>
      body.includes('It is answer0')
        ? { candidates: [{ finishReason: 'UNEXPECTED_TOOL_CALL' }] }
        : WIRES.Google.reply(true),
    );
    expect(valuesOf(await (await agentOn(server, WIRES.Google.model)).run(), 'alpha').accuracy).toBe(0);
  });
});

describe("a reply's cost", () => {
  const priced = { usd_per_1m_input: 2, usd_per_1m_output: 10 };
  const counts = { prompt_tokens: 100, completion_tokens: 10 };
  const thought = { completion_tokens_details: { reasoning_tokens: 2990 } };
  const costing = (usage, settings = {}, queries = 1) =>
    bench({
      queries: numberedQueries(queries),
      models: { writer: (turn) => ({ text: reader(turn), usage }) },
      settings: ({ model }) => ({
        models: { answer: model('writer', { ...priced, max_output_tokens: 100, usd_per_1m_cached_input: 0.5 }) },
        ...settings,
      }),
    });

  it.each([
    [{ ...counts, ...thought, total_tokens: 3100 }, 0.0302],
    [{ ...counts, ...thought }, 0.0302],
    [{ ...counts, total_tokens: 3100 }, 0.0302],
    [{ ...counts, ...thought, completion_tokens: 3000, total_tokens: 3100 }, 0.0302],
    [{ ...counts, prompt_tokens_details: { cached_tokens: 80 } }, 0.00018],
    [{ ...counts, cost_in_usd_ticks: 5e8 }, 0.05],
    [{ ...counts, cost: 0.001, is_byok: true, cost_details: { upstream_inference_cost: 0.02 } }, 0.021],
  ])('is right for %j', async (usage, usd) => {
    expect(valuesOf(await (await costing(usage)).run(), 'alpha').answer_cost_usd).toBeCloseTo(usd, 9);
  });

  it('keeps to the budget where thinking is not held to the cap', async () => {
    const { run, llm } = await costing({ ...counts, ...thought, total_tokens: 3100 }, { budget_usd: 0.2 }, 40);
    expect(valuesOf(await run(), 'alpha').total_cost_usd).toBeLessThanOrEqual(0.2);
    expect(llm.asked.length).toBeGreaterThan(1);
  });
});
