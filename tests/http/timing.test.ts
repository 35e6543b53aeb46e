import { setTimeout as sleep } from 'node:timers/promises';
import Sqlite from 'better-sqlite3';
import { describe, expect, it, onTestFinished } from 'vitest';
import { withRig } from '../../bench/support/rig.mjs';
import { HttpClient } from '../../src/http/client.js';
import { codesOf } from '../support/model-run.js';
import { project, until } from '../support/project.js';
import { httpProvider, numberedQueries, numberOf, results, serve } from '../support/server.js';

const block = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);

/** A run of four calls with a timeout of two seconds. They are answered as soon as `meanwhile` has begun its trouble. */
async function troubledRun(meanwhile) {
  let answer = () => {};
  const due = new Promise((resolve) => {
    answer = resolve;
  });
  const server = await serve((request) => due.then(() => results(numberOf(request))));
  const settings = { queries: 'q.jsonl', providers: [httpProvider('a', server)], timeout_seconds: 2 };
  const user = project({ 'q.jsonl': numberedQueries(4), 'searchproof.yaml': settings });
  const running = user.start(['run', '--json']);
  await until(() => server.requests.length === 4);
  await meanwhile({ user, ...running, answer });
  const { code, stdout, stderr } = await running.done;
  expect(code, stderr).toBe(0);
  expect(server.requests).toHaveLength(4);
  return JSON.parse(stdout);
}

describe('the time of a call', () => {
  it('holds none of the work of the thread that asked for it', () =>
    withRig(async ({ url }) => {
      const http = new HttpClient();
      onTestFinished(() => http.close());
      const sending = http.send({ method: 'GET', url: `${url(20, 'a')}?q=1` }, { timeoutMs: 1500 });
      block(2000);
      expect(await sending).toMatchObject({ reply: { status: 200 }, latencyMs: expect.toSatisfy((ms) => ms < 1500) });
    }));

  it('holds no wait for a locked store, which the progress explains', async () => {
    const report = await troubledRun(async ({ user, output, answer }) => {
      const other = new Sqlite(user.path('.searchproof/store.db')).exec('begin immediate');
      answer();
      await until(() => /waiting for the store, which another process has locked/i.test(output.stderr));
      await sleep(1200);
      other.close();
    });
    expect(report.providers[0].metrics.latency_p95_ms.value).toBeLessThan(2000);
  });

  it('is no timeout where our whole process stood still, and the report says that it did', async () => {
    const report = await troubledRun(async ({ child, answer }) => {
      child.kill('SIGSTOP');
      await sleep(100);
      answer();
      await sleep(2200);
      child.kill('SIGCONT');
    });
    expect(report.providers[0].trials.answered).toBe(4);
    expect(codesOf(report)).toContain('stalled');
  });
});
