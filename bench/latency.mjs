import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Sqlite from 'better-sqlite3';
import { hasProse } from './support/prose.mjs';
import { pairedRounds, verdict, withRig } from './support/rig.mjs';

/** Holds the store's lock for a while, as an `import` does, from a moment when calls are under way. */
async function lockStore(folder) {
  await sleep(1200);
  const file = new Sqlite(join(folder, '.searchproof/store.db')).exec('begin immediate');
  await sleep(4000);
  file.close();
}

/** The latency that we report for the first provider, beside the bare script's, also while we have other work to do. */
export default () =>
  withRig(async ({ folder, url, setUp, cli, bare, model }) => {
    const models = { answer: model(200, 'answerer', 32), judge: model(200, 'judge', 32) };
    const usual = { n: 480, concurrency: 32, urls: [url(200, 'a')], most: 0.01 };
    const pages = { allow_hosts: ['127.0.0.1'] };
    const large = ['b', 'c', 'd'].map((name) => url(300, `${name}-1000kb`));
    const loads = {
      'retrieval alone': usual,
      'with models and pages': { ...usual, settings: { protocol: 'lookup', models, check_citations: true, pages } },
      'p95 under a lock': {
        n: 24,
        concurrency: 8,
        urls: [url(1000, 'a')],
        most: 0.02,
        beside: lockStore,
        metric: 'p95',
      },
      ...(hasProse && {
        'beside 1 MB replies': { n: 80, concurrency: 8, urls: [url(300, 'a'), ...large], most: 0.02 },
      }),
    };
    for (const [name, { n, concurrency, urls, most, settings, beside, metric = 'p50' }] of Object.entries(loads)) {
      const { ratio, against } = await pairedRounds(3, async () => {
        setUp(n, urls, { concurrency, ...settings });
        // The script asks the first provider alone, since large replies would slow its own readings too.
        const base = Number((await bare(concurrency, urls.slice(0, 1))).stdout);
        const [{ stdout }] = await Promise.all([cli('run', '--json'), beside?.(folder)]);
        return { base, ours: JSON.parse(stdout).providers[0].metrics[`latency_${metric}_ms`].value };
      });
      verdict(`off the script's p50, ${name}`, Math.abs(ratio - 1), { most }, against('ms'));
    }
  });
