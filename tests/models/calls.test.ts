import { describe, expect, it } from 'vitest';
import { bench, reader, valuesOf } from '../support/model-run.js';
import { project, providerIn } from '../support/project.js';
import { numberedQueries, send } from '../support/server.js';

const KEY = 'sk-0123456789abcdef';
const priced = { usd_per_1m_input: 0, usd_per_1m_output: 1000, max_output_tokens: 50 };
const withWriter = (writer, extra, settings = {}, more = {}) =>
  bench({
    models: { writer },
    settings: ({ model }) => ({ models: { answer: model('writer', extra) }, ...settings }),
    ...more,
  });

describe('a call to a model', () => {
  it('waits out a 429 and retries a 500, as a search does', async () => {
    const statuses = [429, 500];
    const writer = (turn, response) =>
      statuses.length > 0 ? send(response, statuses.shift(), {}, { 'retry-after': '0' }) : reader(turn);
    const { run, llm } = await withWriter(
      writer,
      { temperature: 0.7 },
      { retries: 1 },
      { queries: numberedQueries(1) },
    );
    expect(valuesOf(await run(), 'alpha').accuracy).toBe(1);
    expect(llm.requests.map(({ json }) => json.temperature)).toEqual([0.7, 0.7, 0.7]);
  });

  it('reserves its cap on output, so that the budget holds however long the replies are', async () => {
    const writer = (turn) => ({ text: reader(turn), usage: { prompt_tokens: 100, completion_tokens: 50 } });
    const { run, llm } = await withWriter(writer, priced, { budget_usd: 0.3 }, { queries: numberedQueries(20) });
    const report = await run();
    expect(report.run.complete).toBe(false);
    expect(llm.asked.length).toBeGreaterThan(2);
    expect(valuesOf(report, 'alpha').total_cost_usd).toBeLessThanOrEqual(0.3);
  });

  it('has an unknown cost when the reply counts no tokens', async () => {
    const { run } = await withWriter((turn) => ({ text: reader(turn), usage: null }), priced);
    expect(valuesOf(await run(), 'alpha')).toMatchObject({ accuracy: 1, answer_cost_usd: null, search_cost_usd: 0.01 });
  });

  it('is pending when thinking uses up the cap', async () => {
    const report = await (await withWriter(() => ({ text: '<think>Let me see', finish: 'length' }))).run();
    expect(providerIn(report, 'alpha').trials.pending).toBe(2);
    expect(report.warnings.find(({ code }) => code === 'model_unproven').message).toContain('max_output_tokens');
  });

  it('keeps a key from the environment out of the store and the report, though replies echo it', async () => {
    const writer = ({ user }, response) =>
      user.includes('question 1') ? send(response, 400, { error: `Bad ${KEY}` }) : `It is ${KEY}`;
    const { cli, llm, filesWith, trials } = await withWriter(writer, { use: 'openai' });
    const { stdout, stderr } = await cli(['run', '--yes', '--json'], { env: { OPENAI_API_KEY: KEY } });
    expect(llm.requests[0].headers.authorization).toBe(`Bearer ${KEY}`);
    expect(stdout + stderr).not.toContain(KEY);
    expect(filesWith(KEY)).toEqual([]);
    expect((await trials()).map(({ answer }) => answer)).toContain('It is [redacted]');
  });
});

describe('the settings of models', () => {
  it('are found in the environment when there is no file, and the plan names them', async () => {
    const { cli } = project({ 'queries.jsonl': numberedQueries(2) }, { ANTHROPIC_API_KEY: KEY, TAVILY_API_KEY: KEY });
    const { stdout } = await cli(['run', 'queries.jsonl', '--dry-run']);
    expect(stdout).toMatch(/lookup protocol.*anthropic:claude-sonnet-4-6 +answer +2 +\$0\.0/s);
  });

  it('are not taken from the environment behind the back of a settings file', async () => {
    const { json } = await bench({ settings: () => ({ models: undefined }) });
    expect((await json(['run', '--dry-run'], { env: { OPENAI_API_KEY: KEY } })).protocol).toBe('retrieval');
  });

  it('need no confirmation for a model on this machine, whose price stays unknown', async () => {
    const { run } = await bench({ providers: ['no-search'] });
    expect(valuesOf(await run({ approve: undefined }), 'no-search').total_cost_usd).toBeNull();
  });

  it.each([
    [{ models: { answer: 'opnai:gpt-5' } }, /yaml:\d+.*Did you mean "openai"/],
    [{ models: { answer: 'openai' } }, /"model" is missing/],
    [{ models: { judge: { use: 'ollama:x', temprature: 1 } } }, /Did you mean "temperature"/],
    [{ models: { answer: 'openai-compatible:x' } }, /needs an http\(s\) "base_url"/],
    [{ models: { answer: 'openrouter:x' } }, /OPENROUTER_API_KEY is not set/],
    [{ models: { answer: { use: 'ollama:x', usd_per_1m_input: 1 } } }, /half a price/],
    [{ models: { judge: ['ollama:x', 'ollama:x'] } }, /on the panel twice/],
    [{ models: {}, protocol: 'lookup' }, /needs a model that answers/],
    [{ prompts: { anser: 'mine.md' } }, /Did you mean "answer"/],
    [{ prompts: { judge: 'absent.md' } }, /absent\.md: No such file/],
    [{ budget_usd: 1 }, /usd_per_1m_input/],
  ])('refuse %j before any search', async (settings, message) => {
    const { run, search } = await bench({ settings: () => settings });
    await expect(run()).rejects.toThrow(message);
    expect(search.requests).toEqual([]);
  });
});
