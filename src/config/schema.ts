import * as z from 'zod';
import { oncePer } from '../core/collections.js';
import { type Composed, composedOf, type FieldsOf } from '../core/facts.js';
import { protocolName } from '../core/stored.js';
import { affecting } from './affects.js';
import { decisionSchema } from './decision.js';
import { modelSettings } from './models.js';
import { pageSettings } from './pages.js';
import type { Registry } from './registry.js';
import { flag, label, numeric, whole } from './values.js';

export const DEFAULT_STORE = '.searchproof/store.db';

/** The settings that belong to no feature. Each entry of `providers` is checked against its own kind, in providers.ts. */
export const sharedSettings = {
  queries: z.string().optional().describe('The query file.'),
  map: z
    .record(z.string(), z.string())
    .default({})
    .describe('Which column of the query file holds each field, as in { query: Prompt }.'),
  protocol: affecting(
    'evidence',
    protocolName.optional().describe('The method of the test: retrieval, lookup, agent, cards or research.'),
  ),
  results: affecting(
    'evidence',
    whole(1, 1000).default(10).describe('K: how many results each provider is asked for.'),
  ),
  ignore_identical_ids: affecting(
    'evidence',
    flag.default(false).describe("Drop a hit whose id is its query's own, as BEIR does, and ask for one more result."),
  ),
  repeats: affecting('evidence', whole(1, 100).default(1).describe('How many passes are made over the queries.')),
  report_repeats: affecting(
    'scores',
    z
      .enum(['mean', 'first', 'best'])
      .default('mean')
      .describe('Which pass counts: mean, first or best. It is fixed when the run starts.'),
  ),
  concurrency: whole(1, 1024).default(8).describe('Calls in flight, per provider.'),
  timeout_seconds: affecting(
    'evidence',
    numeric(z.number().positive().max(86_400)).default(30).describe('The time for one attempt at a call.'),
  ),
  retries: affecting(
    'evidence',
    whole(0, 20).default(2).describe('Further attempts after a timeout or a server failure.'),
  ),
  seed: whole(0, 2 ** 31)
    .default(1)
    .describe('Sets the order of the queries, and so the sample that --limit takes.'),
  budget_usd: numeric(z.number().min(0)).optional().describe('A hard cap on what the run may spend.'),
  region: label.optional().describe('Where the run is made from, for the report.'),
  regions: affecting(
    'evidence',
    z.array(label).min(1).optional().describe('Make every trial from each of these regions. Needs run --distributed.'),
  ),
  stop_when_decided: affecting(
    'evidence',
    flag
      .default(false)
      .describe('Stop asking a provider once it cannot be the pick, and all once the verdict is settled.'),
  ),
  decision: decisionSchema.prefault({}).describe('What the verdict weighs. Changing it needs no new run or scoring.'),
  store: z.string().default(DEFAULT_STORE).describe('A path, or a postgres:// URL.'),
  providers: z.array(z.unknown()).default([]).describe('The providers to compare.'),
  ...modelSettings,
  ...pageSettings,
};

/** Each feature adds its own settings. */
export interface Settings extends FieldsOf<typeof sharedSettings> {}

/** All of searchproof.yaml. */
export const settingsSchema: (registry: Registry) => Composed<Settings> = oncePer(({ features }) =>
  composedOf(z.strictObject, [sharedSettings, ...features.map(({ settings = {} }) => settings)]),
);
