import { describe, expect, it } from 'vitest';
import { RUN_SCOPE } from '../../../src/core/exchange.js';
import { Job } from '../../../src/features/research/job.js';

const says = (value) => ({ reading: { ok: true, value }, fault: null });
const fails = (fault) => ({ reading: { ok: false, failure: { kind: 'unavailable', message: 'Down.' } }, fault });

const WORKING = says({ status: 'working', id: 'j' });
const ODD = says({ status: 'working', id: 'j', unknown: 'hibernating' });
const READY = says({ status: 'ready', id: 'j' });
const DONE = says({ status: 'done', draft: { text: 'Done.' } });
const BUSY = fails(null);
const UNREACHED = fails({ kind: 'connect', message: 'No route.' });

/** Follows a job whose calls come out as scripted. Gives its ending, and when each call was made. */
async function follow(script, { live = true } = {}) {
  const times = [];
  const trial = {
    owesUnknown: () => {},
    key: RUN_SCOPE,
    provider: { live, spec: {} },
    facts: { spend: {} },
    session: {
      config: { settings: { retries: 0, timeout_seconds: 30 } },
      store: { runs: { events: async () => [] } },
      gateOf: () => ({ halted: new AbortController().signal }),
    },
    async call() {
      const { reading, fault } = script[times.length];
      times.push(Date.now());
      return { reading, attempt: { startedAt: times.at(-1), latencyMs: 0, reply: null, fault } };
    },
  };
  return { ending: await new Job(trial, { worstUsd: 0 }, 60_000, new Map(), '').run(), times };
}

describe('polling a job', () => {
  it('holds no failure to connect against it, so that a rescore gives the same ending', async () => {
    const script = [WORKING, UNREACHED, UNREACHED, UNREACHED, ODD, ODD, DONE];
    for (const live of [true, false])
      expect((await follow(script, { live })).ending).toMatchObject({ draft: { text: 'Done.' } });
  });

  it('leaves it pending when the vendor stays out of reach', async () => {
    await expect(follow([WORKING, ...Array(5).fill(UNREACHED)])).rejects.toMatchObject({ reason: 'interrupted' });
  });

  it('waits before it asks again for a report that could not be had', async () => {
    const { times } = await follow([READY, BUSY, BUSY, BUSY, DONE]);
    expect(times[4] - times[1]).toBeGreaterThan(250);
  });
});
