import { vi } from 'vitest';
import { diff } from '../../../src/index.js';
import { bench } from '../../support/model-run.js';
import { numberedQueries, numberOf, results } from '../../support/server.js';

/**
 * A project whose providers reply as `world[name](i, response)` says: with a boolean for whether the answer
 * is there, or with a reply. A test changes `world` between runs. No model takes part unless `models` are given.
 */
export async function changing(world, options = {}) {
  const folder = await bench({
    queries: numberedQueries(40),
    providers: Object.keys(world),
    find(request, response) {
      const reply = world[request.path.slice(1)](numberOf(request), response);
      return typeof reply === 'boolean' ? results(numberOf(request), reply) : reply;
    },
    ...(!options.models && { models: {}, settings: () => ({ models: undefined }) }),
    ...options,
  });
  return {
    ...folder,
    diff: (base, next) => diff({ config: folder.path('searchproof.yaml'), base: base.run.id, run: next.run.id }),
    gate: (options) => diff({ config: folder.path('searchproof.yaml'), ...options }),
    async runAt(time) {
      vi.useFakeTimers({ toFake: ['Date'], now: new Date(time), shouldAdvanceTime: true });
      return folder.run().finally(() => vi.useRealTimers());
    },
  };
}

export const noteCodes = ({ notes }) => notes.map(({ code }) => code);
export const trustIn = (report, topic) => report.trust.find((line) => line.topic === topic);
