import { fork, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { CLI, verdict, withRig } from './support/rig.mjs';

const TASKS = Number(process.env.TASKS ?? 200);
const TURNS = 25;
const CONCURRENCY = 8;
const PROVIDERS = ['a', 'b', 'c'];

/** An agent's long tasks: memory and the store's size, and what a kill in the middle costs. */
export default () =>
  withRig(async ({ folder, env, setUp, cliWithPeak }) => {
    const server = fork(new URL('support/long-tasks.mjs', import.meta.url), [String(TURNS)]);
    const [port] = await once(server, 'message');
    const origin = `http://127.0.0.1:${port}`;
    const counts = async () => (await fetch(`${origin}/counts`)).json();
    const start = async () => {
      await fetch(`${origin}/reset`);
      const answer = { use: 'openai-compatible', model: 'agent', base_url: `${origin}/v1` };
      const settings = { protocol: 'agent', max_tool_calls: TURNS, concurrency: CONCURRENCY, models: { answer } };
      setUp(
        TASKS,
        PROVIDERS.map((name) => `${origin}/search/${name}`),
        settings,
      );
    };
    const finish = async () => {
      const run = await cliWithPeak('run', '--json');
      const wrong = JSON.parse(run.stdout).providers.find(
        ({ metrics: { accuracy, search_calls } }) =>
          accuracy.value !== 1 || accuracy.n !== TASKS || search_calls.value !== TURNS,
      );
      if (wrong) throw new Error(`${wrong.name} did not finish every task: ${JSON.stringify(wrong.trials)}`);
      return run;
    };
    const calls = TASKS * PROVIDERS.length * (2 * TURNS + 1);
    try {
      await start();
      const { ms, peakMb } = await finish();
      const files = readdirSync(join(folder, '.searchproof')).map((name) =>
        statSync(join(folder, '.searchproof', name)),
      );
      const [storeMb, repliesMb] = [
        files.reduce((total, { size }) => total + size, 0),
        (await counts()).replyBytes,
      ].map((bytes) => bytes / 2 ** 20);
      const size = `${TASKS} tasks × ${PROVIDERS.length} providers × ${TURNS} turns, in ${(ms / 1000).toFixed(0)} s.`;
      verdict('peak memory in MB', peakMb, { most: 400 }, size);
      verdict(
        'the store over the search replies',
        storeMb / repliesMb,
        { most: 3 },
        `${storeMb.toFixed(0)} MB against ${repliesMb.toFixed(0)} MB.`,
      );

      await start();
      const killed = spawn(process.execPath, [CLI, 'run'], { cwd: folder, env, stdio: 'ignore' });
      const exited = once(killed, 'exit');
      while (killed.exitCode === null && (await counts()).calls < calls / 2)
        await new Promise((wake) => setTimeout(wake, 20));
      killed.kill('SIGKILL');
      await exited;
      const resumed = await finish();
      const { repeated, repeatedFinished } = await counts();
      const detail = `${repeated} of ${calls} calls were in flight and were sent again. The resumed run peaked at ${resumed.peakMb.toFixed(0)} MB.`;
      verdict('finished calls paid for twice, after a kill midway', repeatedFinished, { most: 0 }, detail);
    } finally {
      server.kill();
    }
  });
