import { expect, it } from 'vitest';
import { describeWithModel, realModel } from '../support/llama.js';
import { bench, valuesOf } from '../support/model-run.js';

// These check the plumbing. A model this small is not expected to answer or judge well.
describeWithModel('on a real model behind llama.cpp', () => {
  it.each(['lookup', 'agent'])('%s runs from end to end', { timeout: 900_000 }, async (protocol) => {
    const priced = { usd_per_1m_input: 1, usd_per_1m_output: 1 };
    const { json, trials } = await bench({
      queries: [{ query: 'What is the capital of France?', answers: ['Paris'] }],
      find: () => ({
        results: [{ url: 'https://one.example', title: 'France', text: 'The capital of France is Paris.' }],
      }),
      files: { 'short.md': 'Grade the text against the criteria.' },
      settings: () => ({
        protocol,
        max_tool_calls: 1,
        models: { answer: realModel(priced), judge: protocol === 'lookup' ? realModel(priced) : [] },
        prompts: { judge: 'short.md', recall: 'short.md' },
      }),
    });
    const report = await json(['run', '--yes']);
    expect(report.run).toMatchObject({ protocol, complete: true });
    expect(report.warnings.map(({ code }) => code)).not.toContain('model_failed');
    expect(valuesOf(report, 'alpha').answer_cost_usd).toBeGreaterThan(0);
    expect(report.judging_cost_usd > 0).toBe(protocol === 'lookup');
    expect((await trials())[0].answer).toMatch(/\w/);
  });
});
