import { fork, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { CLI, verdict, withRig } from './support/rig.mjs';

const TASKS = Number(process.env.TASKS ?? 200);
const TURNS = 25;
const PROVIDERS = ['a', 'b', 'c'];
const CALLS = TASKS * PROVIDERS.length * (2 * TURNS + 1);

const megabytes = (bytes) => bytes / 2 ** 20;

/** Starts the run and kills it once half of its calls are made. Gives its peak memory. */
async function killedMidway({ folder, env }, counts) {
  const peak = new URL('support/peak.mjs', import.meta.url).href;
  const child = spawn(process.execPath, ['--import', peak, CLI, 'run'], {
    cwd: folder,
    env,
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const stderr = text(child.stderr);
  while (child.exitCode === null && (await counts()).calls < CALLS / 2) await sleep(100);
  if (!child.kill('SIGUSR2')) throw new Error(`The run ended early: ${await stderr}`);
  return Number((await stderr).match(/peak_kb=(\d+)/)[1]) / 1024;
}

/** An agent's long tasks, killed midway and resumed: memory, the store's size, and what is paid for twice. */
export default () =>
  withRig(async (rig) => {
    const server = fork(new URL('support/long-tasks.mjs', import.meta.url), [String(TURNS)]);
    try {
      const origin = `http://127.0.0.1:${(await once(server, 'message'))[0]}`;
      const counts = async () => (await fetch(`${origin}/counts`)).json();
      const answer = { use: 'openai-compatible', model: 'agent', base_url: `${origin}/v1` };
      const urls = PROVIDERS.map((name) => `${origin}/search/${name}`);
      rig.setUp(TASKS, urls, { protocol: 'agent', max_tool_calls: TURNS, models: { answer } });
      const start = performance.now();
      const firstMb = await killedMidway(rig, counts);
      const { stdout, peakMb } = await rig.cliWithPeak('run', '--json');
      const seconds = (performance.now() - start) / 1000;
      for (const { name, trials, metrics } of JSON.parse(stdout).providers) {
        if (metrics.accuracy.value !== 1 || metrics.accuracy.n !== TASKS || metrics.search_calls.value !== TURNS)
          throw new Error(`${name} did not finish every task: ${JSON.stringify(trials)}`);
      }

      const { repeated, repeatedFinished, replyBytes } = await counts();
      const store = join(rig.folder, '.searchproof');
      const storeBytes = readdirSync(store).reduce((total, name) => total + statSync(join(store, name)).size, 0);
      console.log(`  ${TASKS} tasks × ${PROVIDERS.length} providers × ${TURNS} turns, in ${seconds.toFixed(0)} s.`);
      const peaks = `${firstMb.toFixed(0)} MB up to the kill, and ${peakMb.toFixed(0)} MB after it.`;
      verdict('peak memory in MB', Math.max(firstMb, peakMb), { most: 400 }, peaks);
      const sizes = `${megabytes(storeBytes).toFixed(0)} MB against ${megabytes(replyBytes).toFixed(0)} MB.`;
      verdict('the store over the search replies', storeBytes / replyBytes, { most: 3 }, sizes);
      verdict(
        'finished calls paid for twice',
        repeatedFinished,
        { most: 0 },
        `${repeated} of ${CALLS} calls were in flight, and were sent again.`,
      );
    } finally {
      server.kill();
    }
  });
