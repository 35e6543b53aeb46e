import { rmSync } from 'node:fs';
import Sqlite from 'better-sqlite3';
import { describe, expect, it, onTestFinished } from 'vitest';
import { ENV, KEY, PROTOCOLS, standIn } from '../support/every-protocol.js';
import { project } from '../support/project.js';
import { storm } from './storm.js';

// SOAK=long gives more queries and more kills. SOAK_SEEDS=2,3,4 gives other storms.
const SIZE = process.env.SOAK === 'long' ? { queries: 40, lives: 20 } : { queries: 5, lives: 4 };
const SEEDS = (process.env.SOAK_SEEDS ?? '1').split(',').map(Number);
const TIMEOUT_SECONDS = 2;
const MOST_CALM_RUNS = 6;
const RUN = ['run', '--yes', '--json', '--resubmit'];

function folderFor(server, protocol) {
  const files = server.files(protocol, {
    queries: SIZE.queries,
    settings: { retries: 1, concurrency: 3, timeout_seconds: TIMEOUT_SECONDS },
  });
  for (const model of Object.values(files['searchproof.yaml'].models)) model.timeout_seconds = TIMEOUT_SECONDS;
  const folder = project(files, ENV);
  rmSync(folder.path('.env'));
  return folder;
}

function expectOrderly({ code, stdout, stderr }) {
  expect([0, 3, null], stderr).toContain(code);
  expect(stderr).not.toMatch(/^\s+at .*:\d+/m);
  expect(stdout + stderr).not.toContain(KEY);
}

/** Runs until a command has seen every reply in time. On a busy machine, even a healthy server can miss the timeout. */
async function settle(folder, first) {
  for (let runs = 0; runs < MOST_CALM_RUNS; runs++) {
    const startedAt = Date.now();
    const result = await folder.cli(runs === 0 ? first : [...RUN, '--retry-errors']);
    expectOrderly(result);
    const failures = inStore(folder, (db) =>
      db.prepare("select count(*) from exchanges where outcome <> 'ok' and started_at >= ?").pluck().get(startedAt),
    );
    if (failures > 0) continue;
    expect(result.code, result.stderr).toBe(0);
    return JSON.parse(result.stdout);
  }
  throw new Error(`Calls still failed after ${MOST_CALM_RUNS} runs with no faults.`);
}

function inStore(folder, read) {
  const db = new Sqlite(folder.path('.searchproof/store.db'));
  try {
    return read(db);
  } finally {
    db.close();
  }
}

const TIMED = /latency|_seconds|_ms$/;

/** All that a report says of the providers, but for how long they took. */
const figuresOf = ({ run, providers, pairs, slices, verdicts }) =>
  JSON.parse(
    JSON.stringify({
      complete: run.complete,
      providers: providers.map(({ name, trials, metrics }) => ({ name, trials, metrics })),
      pairs,
      slices,
      picks: verdicts.map(({ pick, tied }) => ({ pick, tied })),
    }),
    (name, value) => (TIMED.test(name) ? undefined : typeof value === 'number' ? Number(value.toFixed(9)) : value),
  );

/** A research job whose submit got half a reply was bought and never billed, so what the run cost is rightly unknown. */
function withBillsLost(expected, report) {
  for (const [at, { metrics }] of report.providers.entries()) {
    if (metrics.search_cost_usd.value !== null) continue;
    for (const name of [
      'search_cost_usd',
      'search_list_cost_usd',
      'search_per_task_usd',
      'total_cost_usd',
      'cost_per_task_usd',
      'cost_per_success_usd',
    ])
      Object.assign(expected.providers[at].metrics[name], { value: null, low: null, high: null });
  }
  return expected;
}

const outcomesOf = async (folder) =>
  (await folder.trials())
    .map(({ query_id, provider, state, success, hits, answer }) => ({
      query_id,
      provider,
      state,
      success,
      hits,
      answer,
    }))
    .sort((a, b) => `${a.query_id} ${a.provider}`.localeCompare(`${b.query_id} ${b.provider}`));

describe.each(SEEDS)('after kills and faults with seed %i', (seed) => {
  it.each(PROTOCOLS)(
    '%s gives the figures of an undisturbed run',
    { timeout: SIZE.lives * 150_000 },
    async (protocol) => {
      const trouble = storm(seed * PROTOCOLS.length + PROTOCOLS.indexOf(protocol));
      const server = await standIn({ intercept: trouble.intercept });
      onTestFinished(server.close);
      const [calm, troubled] = [folderFor(server, protocol), folderFor(server, protocol)];
      const expected = await settle(calm, RUN);
      const requestsPerLife = Math.ceil((2 * server.requests.length) / SIZE.lives);

      for (let life = 0, finished = false; life < SIZE.lives; life++) {
        // The plain command would start a new run once this one is finished.
        const retries = finished || life % 3 === 2;
        const result = await trouble.over(troubled.start(retries ? [...RUN, '--retry-errors'] : RUN), requestsPerLife);
        expectOrderly(result);
        expect(troubled.filesWith(KEY)).toEqual([]);
        finished ||= result.code === 0;
      }
      expect(trouble.seen.kills).toBeGreaterThan(0);
      expect(trouble.seen.faults).toBeGreaterThan(0);

      const report = await settle(troubled, [...RUN, '--retry-errors']);
      expect(expected.providers.map(({ trials }) => trials.answered)).toEqual([SIZE.queries, SIZE.queries]);
      expect(figuresOf(report)).toEqual(
        figuresOf(protocol === 'research' ? withBillsLost(expected, report) : expected),
      );
      expect(await outcomesOf(troubled)).toEqual(await outcomesOf(calm));
      expect(inStore(troubled, (db) => db.pragma('integrity_check', { simple: true }))).toBe('ok');
      expect(inStore(troubled, (db) => db.pragma('foreign_key_check'))).toEqual([]);
      expect(troubled.filesWith(KEY)).toEqual([]);
    },
  );
});
