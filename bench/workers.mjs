import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { postgresInstalled, startPostgres } from '../tests/cluster/postgres-server.mjs';
import { CLI, pairedRounds, verdict, withRig } from './support/rig.mjs';

const CONCURRENCY = 4;
const TRIALS_PER_WORKER = 200;

function startWorker(cwd, env) {
  const worker = spawn(process.execPath, [CLI, 'worker', '--concurrency', String(2 * CONCURRENCY)], {
    cwd,
    env,
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  return new Promise((resolve, reject) => {
    worker.stderr.on('data', (line) => String(line).includes('"ready"') && resolve(worker));
    worker.on('exit', () => reject(new Error('A worker could not start.')));
  });
}

/** Trials a second from one worker and from four, against a 200 ms provider, from the command's start to its report. */
async function measure(store) {
  await withRig(async ({ folder, env, url, setUp, cli }) => {
    const rateOf = async (count) => {
      setUp(count * TRIALS_PER_WORKER, [url(200, 'a')], { store, concurrency: CONCURRENCY });
      const workers = await Promise.all(Array.from({ length: count }, () => startWorker(folder, env)));
      try {
        return (count * TRIALS_PER_WORKER * 1000) / (await cli('run', '--distributed', '--new')).ms;
      } finally {
        await Promise.all(workers.map((worker) => worker.kill() && once(worker, 'exit')));
      }
    };
    const { ratio, against } = await pairedRounds(3, async () => ({ base: await rateOf(1), ours: await rateOf(4) }));
    verdict(
      `four workers over one, at concurrency ${CONCURRENCY} each`,
      ratio,
      { least: 3.5 },
      against('trials a second'),
    );
  });
}

export default async function () {
  if (process.env.BENCH_POSTGRES_URL) return measure(process.env.BENCH_POSTGRES_URL);
  if (!postgresInstalled)
    return console.log('  Skipped: install PostgreSQL, or set BENCH_POSTGRES_URL to a database that it may write to.');
  const server = await startPostgres({ fsync: true });
  await measure(server.urlOf('postgres')).finally(server.stop);
}
