import { describeWith } from './needs.js';

const url = process.env.SEARCHPROOF_TEST_MODEL_URL;

/** The settings for the real model that `source .ci/model.sh` serves. */
export const realModel = (extra = {}) => ({
  use: 'openai-compatible',
  model: 'SmolLM2-135M-Instruct',
  base_url: url,
  max_output_tokens: 16,
  timeout_seconds: 600,
  ...extra,
});

export const describeWithModel = (name, body) => describeWith('a model server (source .ci/model.sh)', url, name, body);
