import * as z from 'zod';
import { PROTOCOL_NAMES } from '../core/run.js';
import { cardSettings } from '../features/cards/settings.js';
import { gradingSettings } from '../features/grades/settings.js';
import { researchSettings } from '../features/research/settings.js';
import { reviewSettings } from '../features/review/settings.js';
import { modelSettings } from './models.js';
import { pageSettings } from './pages.js';
import { flag, label, numeric, whole } from './values.js';

export const DEFAULT_STORE = '.searchproof/store.db';

/** searchproof.yaml. Each entry of `providers` is checked against its own kind, in providers.ts. */
export const settingsSchema = z.strictObject({
  queries: z.string().optional().describe('The query file.'),
  map: z
    .record(z.string(), z.string())
    .default({})
    .describe('Which column of the query file holds each field, as in { query: Prompt }.'),
  protocol: z.enum(PROTOCOL_NAMES).optional(),
  results: whole(1, 1000).default(10).describe('K: how many results each provider is asked for.'),
  repeats: whole(1, 100).default(1),
  report_repeats: z
    .enum(['mean', 'first', 'best'])
    .default('mean')
    .describe('How repeats count. Frozen before the run.'),
  concurrency: whole(1, 1024).default(8).describe('Calls in flight, per provider.'),
  timeout_seconds: numeric(z.number().positive().max(86_400)).default(30),
  retries: whole(0, 20).default(2),
  seed: whole(0, 2 ** 31)
    .default(1)
    .describe('Sets the order of the queries, and so the sample that --limit takes.'),
  budget_usd: numeric(z.number().min(0)).optional().describe('A hard cap on what the run may spend.'),
  region: label.optional().describe('Where the run is made from, for the report.'),
  regions: z
    .array(label)
    .min(1)
    .optional()
    .describe('Make every trial from each of these regions. Needs run --distributed.'),
  stop_when_decided: flag
    .default(false)
    .describe('Stop asking a provider once it is surely behind the leader of its band.'),
  store: z.string().default(DEFAULT_STORE),
  providers: z.array(z.unknown()).default([]),
  ...modelSettings,
  ...gradingSettings,
  ...reviewSettings,
  ...pageSettings,
  ...researchSettings,
  ...cardSettings,
});

export type Settings = z.output<typeof settingsSchema>;
