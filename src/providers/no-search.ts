import { defineKind } from './provider.js';

/** Finds nothing, so the model answers from what it knows. It shows what search adds. */
export const noSearch = defineKind({
  use: 'no-search',
  modes: [],
  settings: {},
  create: () => ({
    endpoint: 'none',
    price: { usdPer1k: 0, source: 'makes no call' },
    mayCharge: false,
    baseline: true,
    caveats: ['The model answers unaided. This row is a baseline, and never the pick.'],
    search: {
      untimed: true,
      async send() {
        const reply = { status: 204, headers: {}, body: Buffer.alloc(0) };
        return { request: { method: 'NONE', url: 'none' }, startedAt: Date.now(), latencyMs: 0, reply, fault: null };
      },
      read: () => ({ ok: true, hits: [] }),
    },
  }),
});
