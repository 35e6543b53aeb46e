import * as z from 'zod';
import { isObject } from '../core/json.js';
import { MODEL_VENDORS, REASONING_EFFORTS } from '../models/model.js';
import { affecting } from './affects.js';
import { numeric, splitUse, whole } from './values.js';

/** `vendor:model`, alone or under `use`, as an object. */
function spellOut(entry: unknown): unknown {
  const fields = typeof entry === 'string' ? { use: entry } : entry;
  return isObject(fields) ? splitUse(fields, 'model') : fields;
}

const price = numeric(z.number().min(0)).optional();

const fields = z.strictObject({
  use: z.enum(MODEL_VENDORS).describe('The vendor, or vendor:model.'),
  model: z.string().min(1).describe("The vendor's name for the model."),
  base_url: z.string().optional().describe('The address, such as http://127.0.0.1:8080/v1.'),
  api_key: z.string().optional().describe("A key in place of the vendor's usual variable."),
  api: z
    .enum(['responses', 'chat'])
    .optional()
    .describe("OpenAI's responses or chat API. At another address, the default is chat."),
  region: z.string().optional().describe('The region, for Bedrock and Vertex.'),
  project: z.string().optional().describe('The Google Cloud project, for Vertex.'),
  temperature: z
    .union([numeric(z.number().min(0).max(2)), z.literal('default')], { error: 'expected 0 to 2, or "default"' })
    .optional()
    .describe('0 unless reasoning_effort is set. "default" sends none.'),
  reasoning_effort: z
    .enum(REASONING_EFFORTS)
    .optional()
    .describe('One of none, minimal, low, medium, high, xhigh or max.'),
  max_output_tokens: whole(1, 1_000_000).default(4096).describe('The cap on one reply, thinking included.'),
  usd_per_1m_input: price.describe('The price of a million input tokens.'),
  usd_per_1m_output: price.describe('The price of a million output tokens.'),
  usd_per_1m_cached_input: price.describe('The price of a million input tokens that are read from the cache.'),
  rate_per_second: numeric(z.number().positive()).optional().describe('The most calls in a second.'),
  concurrency: whole(1, 1024).optional().describe("Calls in flight. By default, the run's."),
  timeout_seconds: numeric(z.number().positive().max(86_400)).default(180).describe('The time for one attempt.'),
});

export const modelEntry = z.preprocess(spellOut, fields);
export type ModelEntry = z.output<typeof modelEntry>;

export const modelSettings = {
  models: affecting(
    'scores',
    z
      .strictObject({
        answer: modelEntry.optional().describe('The model that answers, as vendor:model or in full.'),
        judge: z
          .preprocess((value) => [value].flat(), z.array(modelEntry))
          .optional()
          .describe('The model that judges. A list is a panel.'),
      })
      .optional()
      .describe('The models that answer and judge.'),
    { described: true, portable: false },
  ),
  prompts: affecting(
    'scores',
    z.record(z.string(), z.string()).default({}).describe('Your own file for a prompt, as in { answer: mine.md }.'),
    { described: true, portable: false },
  ),
  max_tool_calls: affecting(
    'evidence',
    whole(1, 1000).default(20).describe('The most tool calls that an agent may make for one query.'),
    { described: true },
  ),
  read_results: affecting(
    'scores',
    whole(1, 1000).optional().describe('How many of the hits the answering model reads. By default, all K.'),
    { described: true },
  ),
  max_hit_characters: affecting(
    'scores',
    whole(100, 1_000_000).default(4000).describe("How much of one hit's text a judge or a model reads."),
    { described: true },
  ),
};
