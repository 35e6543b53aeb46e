import { keyOf } from '../../../core/trial.js';
import type { Tally } from '../../../report/tally.js';

export type Ending = 'win' | 'tie' | 'loss' | 'failed' | 'open';

/** The trials whose comparison with one rival ended one way. The key is the ending, a space and the rival. */
export const endings: Tally<`${Ending} ${string}`> = {
  name: 'comparisons',
  title: 'Comparisons',
  headlineOnly: true,
  count({ trials }, key) {
    const [ending, rival] = [key.slice(0, key.indexOf(' ')), key.slice(key.indexOf(' ') + 1)];
    const failed = new Set(trials.filter(({ provider, facts }) => provider === rival && facts.failure).map(keyOf));
    return (trial) => {
      const duel = trial.state === 'pending' ? undefined : trial.facts.duels?.find((it) => it.rival === rival);
      if (!duel) return false;
      const bothFailed = trial.facts.failure && failed.has(keyOf({ ...trial, provider: rival }));
      return ending === (bothFailed ? 'failed' : (duel.result ?? 'open'));
    };
  },
};
