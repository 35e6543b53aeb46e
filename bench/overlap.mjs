import { join } from 'node:path';
import Database from 'better-sqlite3';
import { verdict, withRig } from './support/rig.mjs';

const DELAY_MS = 200;
const SLOW_MS = 800;
const CONCURRENCY = 8;
const TARGET = { most: 1.15 };

/** The calls that the run made to each provider and model, and when the last one ended. */
function callsIn(folder) {
  const store = new Database(join(folder, '.searchproof/store.db'), { readonly: true });
  const rows = store
    .prepare(
      `SELECT CASE purpose WHEN 'search' THEN provider ELSE purpose END AS target,
         count(*) AS calls, max(started_at + latency_ms) AS ended
       FROM exchanges GROUP BY target`,
    )
    .all();
  store.close();
  return rows;
}

/** The least time in which so many calls get through one concurrency limit. */
const leastMs = ({ calls }) => Math.ceil(calls / CONCURRENCY) * DELAY_MS;
const seconds = (ms) => `${(ms / 1000).toFixed(1)} s`;

/** The whole command's time, over the least that its busiest provider or model needs for the calls that were made. */
export default () =>
  withRig(async ({ folder, url, setUp, cli, model }) => {
    const answer = model(DELAY_MS, 'answerer', CONCURRENCY);
    const judge = model(DELAY_MS, 'judge', CONCURRENCY);
    const loads = [
      ['lookup, model judge', 160, { protocol: 'lookup', models: { answer, judge } }],
      ['lookup, rules', 1000, { protocol: 'lookup', models: { answer } }],
      ['agent, model judge', 500, { protocol: 'agent', models: { answer, judge } }],
    ];
    for (const [name, queries, settings] of loads) {
      setUp(queries, [url(DELAY_MS, 'a')], { concurrency: CONCURRENCY, ...settings });
      const { ms } = await cli('run', '--json');
      const made = callsIn(folder);
      const least = Math.max(...made.map(leastMs));
      const calls = made.map(({ target, calls }) => `${target} ${calls}`).join(', ');
      verdict(
        `${name}, over the least time`,
        ms / least,
        TARGET,
        `${seconds(ms)} against ${seconds(least)}; calls: ${calls}.`,
      );
    }

    // The models have room for both providers, so nothing but our own scheduling can delay the fast one.
    const models = { answer: model(DELAY_MS, 'answerer', 64), judge: model(DELAY_MS, 'judge', 128) };
    for (const protocol of ['lookup', 'agent']) {
      const fastEnds = async (urls) => {
        setUp(100, urls, { concurrency: 4, protocol, models });
        const started = Date.now();
        await cli('run', '--json');
        return callsIn(folder).find(({ target }) => target === 'p0').ended - started;
      };
      const alone = await fastEnds([url(DELAY_MS, 'a')]);
      const beside = await fastEnds([url(DELAY_MS, 'a'), url(SLOW_MS, 'b')]);
      const detail = `Its last search ended after ${seconds(beside)}, against ${seconds(alone)}.`;
      verdict(`${protocol}, a fast provider beside a slow one, over alone`, beside / alone, TARGET, detail);
    }
  });
