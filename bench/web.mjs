import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { CLI, median, verdict, withRig } from './support/rig.mjs';

const QUERIES = 25_000;
const PROVIDERS = ['a', 'b', 'c', 'd'];
const ROUNDS = 5;
const VIEWS = [
  'queries',
  'queries?page=400',
  'queries?field=type&value=type3&state=answered',
  'queries?better=p0&worse=p1',
  'queries?provider=p2&cause=not_retrieved',
  'queries?search=question+123',
  'queries?sort=slowest&page=3',
  'queries?sort=split',
  'query?id=q12345',
];

async function timed(url) {
  const start = performance.now();
  const response = await fetch(url);
  const text = await response.text();
  if (!response.ok) throw new Error(`${url}: ${text}`);
  return performance.now() - start;
}

/** The explorer and the HTML report on a run of 100,000 trials. */
export default () =>
  withRig(async ({ folder, env, url, setUp, cli }) => {
    setUp(
      QUERIES,
      PROVIDERS.map((name) => url(0, name)),
      { concurrency: 32 },
    );
    await cli('run', '--yes', '--json');

    const { ms } = await cli('report', '-o', 'report.html');
    const megabytes = statSync(join(folder, 'report.html')).size / 1e6;
    verdict('HTML report, MB', megabytes, { most: 5 }, `Written in ${(ms / 1000).toFixed(1)} s.`);

    const start = performance.now();
    const server = spawn(process.execPath, [CLI, 'serve', '--port', '0'], { cwd: folder, env });
    try {
      const api = `${String((await once(server.stdout, 'data'))[0]).trim()}/api/runs/latest`;
      console.log(
        `  serve is ready, with the run in memory, after ${((performance.now() - start) / 1000).toFixed(1)} s.`,
      );
      const times = [];
      for (let round = 0; round < ROUNDS; round++) for (const view of VIEWS) times.push(await timed(`${api}/${view}`));
      const detail = `Median ${median(times).toFixed(0)} ms over ${times.length} requests, the first among them.`;
      verdict('slowest page of the explorer, ms', Math.max(...times), { most: 300 }, detail);
      let first;
      const reporting = timed(`${api}/report`).then((ms) => {
        first = ms;
      });
      const others = [new URL('/healthz', api), new URL('/api/runs', api), `${api}/queries`];
      const meanwhile = [];
      while (first === undefined) meanwhile.push(await timed(others[meanwhile.length % others.length]));
      await reporting;
      const asked = `Of ${meanwhile.length} requests for health, the list of runs and the queries.`;
      verdict('slowest other request during the first report, ms', Math.max(...meanwhile), { most: 1000 }, asked);
      const again = await timed(`${api}/report`);
      console.log(`  The report's page takes ${first.toFixed(0)} ms at first, and then ${again.toFixed(0)} ms.`);
    } finally {
      server.kill();
      await once(server, 'close');
    }
  });
