import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { currentWaits } from '../../src/core/waits.js';
import { attemptUntilDone } from '../../src/http/attempts.js';
import { statusFailure } from '../../src/http/classify.js';
import { Gate } from '../../src/http/gate.js';
import { LocalPacer } from '../../src/http/pacer.js';
import { Redactor } from '../../src/http/redact.js';
import { bench, fairJudge, reader } from '../support/model-run.js';
import { until } from '../support/project.js';
import { send } from '../support/server.js';

const idle = async () => {};

/** Makes calls of 50 ms, eight at a time, on a simulated clock. Gives the second at which each succeeded, or its failure. */
async function simulate(calls, admits, headers = {}) {
  const start = Date.now();
  const seconds = () => (Date.now() - start) / 1000;
  const gate = new Gate({ name: 'writer', concurrency: 8, pacer: new LocalPacer() });
  const call = {
    gate,
    retries: 0,
    async send() {
      const [startedAt, status] = [Date.now(), admits(seconds()) ? 200 : 429];
      await new Promise((resolve) => setTimeout(resolve, 50));
      return { request: { url: '' }, startedAt, reply: { status, headers, body: Buffer.alloc(0) }, fault: null };
    },
    read: (reply) => (reply.status === 200 ? { ok: true } : { ok: false, failure: statusFailure(reply) }),
  };
  const recorder = { before: idle, sending: idle, after: idle };
  const [ends, waits] = [[], new Set()];
  const queue = Array.from({ length: calls }).values();
  const lane = async () => {
    for (const _ of queue) ends.push(await attemptUntilDone(call, recorder, new Redactor()).then(seconds, String));
  };
  for (let lanes = 0; lanes < 16; lanes++) lane();
  while (ends.length < calls) {
    await vi.advanceTimersByTimeAsync(1000);
    for (const what of currentWaits()) waits.add(what);
  }
  return { ends, waits: [...waits] };
}

describe('a throttled provider or model', () => {
  beforeEach(() => void vi.useFakeTimers());
  afterEach(() => void vi.useRealTimers());

  it.each([{}, { 'retry-after': '1' }])(
    'is back at its rate seconds after a minute of 429s with %j',
    async (headers) => {
      const { ends, waits } = await simulate(600, (second) => second > 60, headers);
      // Undisturbed, the calls take under four seconds.
      expect(ends.every((second) => second < 72)).toBe(true);
      expect(waits).toEqual(['writer, which is throttling us']);
      expect(currentWaits()).toEqual([]);
    },
  );

  it('recovers as quickly when a few calls got through in that minute', async () => {
    let asked = 0;
    const { ends } = await simulate(600, (second) => second > 60 || ++asked % 3 === 0);
    expect(ends.every((second) => second < 77)).toBe(true);
  });

  it.each([1, 10])('keeps near a steady limit of %i a second that nobody told it of', async (limit) => {
    const taken = [];
    const admits = (second) => taken.filter((at) => at > second - 1).length < limit && taken.push(second);
    const { ends } = await simulate(60 * limit, admits);
    expect(ends.every((second) => second < 100)).toBe(true);
  });

  it('is left for later if the 429s never end', async () => {
    const { ends } = await simulate(3, () => false);
    expect(ends).toEqual(Array(3).fill(expect.stringContaining('throttled for too long')));
  });
});

describe('the progress of a run whose model is throttled', () => {
  it('shows the searches that were bought before any trial has ended', async () => {
    const seen = { progress: { spentUsd: 0 }, throttling: true };
    const writer = (turn, response) => (seen.throttling ? send(response, 429, {}) : reader(turn));
    const user = await bench({ models: { writer, referee: fairJudge }, settings: () => ({ protocol: 'lookup' }) });
    const running = user.run({ onProgress: (progress) => Object.assign(seen, { progress }) });
    await until(() => currentWaits().some((what) => what.includes('writer')));
    expect(seen.progress).toMatchObject({ providers: [{ done: 0 }] });
    expect(seen.progress.spentUsd).toBeCloseTo(0.005 * user.search.requests.length);
    expect(seen.progress.spentUsd).toBeGreaterThan(0);
    seen.throttling = false;
    expect((await running).run.complete).toBe(true);
  });
});
