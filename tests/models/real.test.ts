import { expect, it } from 'vitest';
import { describeWithModel, realModel } from '../support/llama.js';
import { bench, codesOf, valuesOf } from '../support/model-run.js';
import { send, serve } from '../support/server.js';

const SLOW = { timeout: 900_000 };
const priced = { usd_per_1m_input: 1, usd_per_1m_output: 1 };

const onFrance = (settings) =>
  bench({
    queries: [{ query: 'What is the capital of France?', answers: ['Paris'] }],
    find: () => ({
      results: [{ url: 'https://one.example', title: 'France', text: 'The capital of France is Paris.' }],
    }),
    files: { 'short.md': 'Do as the query asks.' },
    settings: () => ({ prompts: { judge: 'short.md', recall: 'short.md', agent: 'short.md' }, ...settings }),
  });

/** Passes requests on to the model. It was never trained to call tools, so where one is offered it is first shown how. */
const tutor = () =>
  serve(async ({ json }, response) => {
    const [system, user, ...rest] = json.messages;
    const lessons = (json.tools ? ['Spain', 'Peru', 'Japan'] : []).flatMap((country) => [
      { role: 'user', content: user.content.replace('France', country) },
      {
        role: 'assistant',
        content: `<tool_call>\n{"name": "search", "arguments": {"objective": "capital of ${country}"}}\n</tool_call>`,
      },
    ]);
    const body = JSON.stringify({ ...json, messages: [system, ...lessons, user, ...rest] });
    const reply = await fetch(`${realModel().base_url}/chat/completions`, { method: 'POST', body });
    send(response, reply.status, await reply.text());
  });

// These check the plumbing. A model this small is not expected to answer or judge well.
describeWithModel('on a real model behind llama.cpp', () => {
  it('lookup answers', SLOW, async () => {
    const { json, trials } = await onFrance({ models: { answer: realModel({ ...priced, max_output_tokens: 512 }) } });
    const report = await json(['run', '--yes']);
    expect(report.run).toMatchObject({ protocol: 'lookup', complete: true });
    expect(codesOf(report)).not.toContain('model_failed');
    expect(valuesOf(report, 'alpha').answer_cost_usd).toBeGreaterThan(0);
    expect((await trials())[0].answer).toMatch(/\w/);
  });

  it('a judge that is cut off leaves the trial pending, and its calls are paid for', SLOW, async () => {
    const { json } = await onFrance({ protocol: 'retrieval', models: { judge: realModel(priced) } });
    const report = await json(['run', '--yes'], { code: 3 });
    expect(report.providers[0].trials).toMatchObject({ pending: 1, ungraded: 0 });
    expect(JSON.stringify(report.warnings)).toContain('max_output_tokens');
    expect(report.judging_cost_usd).toBeGreaterThan(0);
  });

  it('the agent searches, reads the results and answers', SLOW, async () => {
    const answer = realModel({ base_url: (await tutor()).url, max_output_tokens: 512 });
    const { json, trials, search } = await onFrance({ protocol: 'agent', max_tool_calls: 1, models: { answer } });
    const report = await json(['run', '--yes']);
    expect(report.providers[0].trials.answered).toBe(1);
    expect(search.requests).toHaveLength(1);
    const [{ transcript }] = await trials();
    expect(transcript).toMatchObject([
      { kind: 'model' },
      { kind: 'search' },
      { kind: 'model', text: expect.stringMatching(/\w/) },
    ]);
  });
});
