import { sourceOf, type Tuning } from '../core/run.js';
import { keyOf } from '../core/trial.js';
import type { Executor } from './execute.js';

/** Workers cannot see each other's calls in flight, so of the trials that share a reply, one goes ahead and buys it. */
export function buyingOnce(executor: Executor, tuning: Tuning): Executor {
  const firsts = new Map<string, Promise<unknown>>();
  return {
    ...executor,
    async trial(key, query) {
      const reply = keyOf({ ...key, provider: sourceOf(tuning, key.provider) });
      const first = firsts.get(reply);
      if (first) return first.then(() => executor.trial(key, query));
      const running = executor.trial(key, query);
      firsts.set(reply, Promise.allSettled([running]));
      return running;
    },
  };
}
