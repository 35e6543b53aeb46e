import { describe, expect, it } from 'vitest';
import { answerModel } from '../../src/engine/models/models.js';
import { sameFamily } from '../../src/features/answers/report/judging.js';
import { checkConfig } from '../../src/protocols/composed.js';

// A bundle states these. Work that grows with the square of their lengths would not end within a test's time.
describe("a model's settings are read in one pass", () => {
  it('with a long run of slashes in its address', () => {
    const base = `http://127.0.0.1:8080${'/'.repeat(1_000_000)}v1`;
    const raw = { models: { answer: { use: 'openai-compatible', model: 'local', base_url: `${base}//` } } };
    const config = checkConfig(
      { file: undefined, folder: '', raw, env: {}, locate: (_, message) => ({ message }) },
      {},
    );
    expect(answerModel(config).baseUrl === base).toBe(true);
  });

  it('with many colons in its description', () => {
    const llama = 'openai-compatible:llama3:8b (temperature 0, setup 1)';
    const [warning] = sameFamily({ settings: { answer_model: llama, judge: ['a:'.repeat(500_000), llama] } }, [
      { name: 'a', configuration: {} },
    ]);
    expect(warning.message).toContain('the judge openai-compatible:llama3:8b are of one family');
  });
});
