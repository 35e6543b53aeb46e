import { goesStale } from '../../core/query.js';
import type { TrialSummary } from '../../core/trial.js';
import type { ReviewKind } from '../review/index.js';
import { WINNERS } from './facts.js';
import { outputOf } from './output.js';
import { PREFERENCE, resultFor, withPreference } from './preference.js';

const GUIDELINES = `Say which of the two outputs serves the person who asked better.
- First ask which gives what was asked, and is right. Look the facts up if you must.
- A wrong answer is worse than an honest admission of none.
- In a list of results, the useful ones should come first.
- Length, layout and a sure tone earn nothing. The order of the two is arbitrary.`;

export const comparisons: ReviewKind = {
  name: 'comparison',
  plural: 'comparisons',
  decides: ['preference'],
  choices: [
    { value: 'B', key: 'b', meaning: 'output B is better' },
    { value: 'TIE', key: 't', meaning: 'they are equally good, or equally bad' },
    { value: 'A', key: 'a', meaning: 'output A is better' },
  ],
  ordinal: false,
  guidelines: () => GUIDELINES,
  async exhibit(query, trial, subject, { store, scoring, registry, run }) {
    const duel = trial.facts.duels?.find(({ judged }) => judged?.subject === subject);
    const { queryId, repeat, region } = trial;
    const rival = duel && (await store.trials.get(scoring.id, { queryId, provider: duel.rival, repeat, region }));
    if (!rival) throw new Error(`The trial has no comparison ${subject}.`);
    const { answeredBy } = registry.protocols[run.design.protocol];
    const sides = duel.judged?.side === 'A' ? [trial, rival] : [rival, trial];
    const charactersOf = ({ provider }: TrialSummary): number => {
      const own = scoring.providers.find(({ name }) => name === provider)?.configuration.max_hit_characters;
      return Number(own ?? scoring.method.max_hit_characters);
    };
    const [a, b] = await Promise.all(sides.map((side) => outputOf(side, answeredBy, charactersOf(side))));
    return {
      fields: [
        { name: 'Query', text: query.query },
        { name: 'Output A', text: a?.text ?? '' },
        { name: 'Output B', text: b?.text ?? '' },
      ],
    };
  },
  evidence: async ({ run, queries }, { queryId }) => {
    const query = queries.get(queryId);
    return query && goesStale(query) ? [{ name: 'Asked on', text: run.createdAt.slice(0, 10) }] : [];
  },
  relabel: ({ trials, scoring }, labels) =>
    trials.map((trial): TrialSummary => {
      const { state, facts } = trial;
      const labelled = facts.duels?.some(({ judged }) => judged && labels.has(judged.subject));
      if (!labelled || state === 'pending') return trial;
      const duels = facts.duels?.map((duel) => {
        const winner = WINNERS.find((value) => value === labels.get(duel.judged?.subject ?? '')?.value);
        return winner && duel.judged ? { ...duel, result: resultFor(duel.judged.side, winner) } : duel;
      });
      const otherwise = { ungraded: facts.ungraded ?? '', found: state !== 'empty' };
      return withPreference({ ...trial, facts: { ...facts, duels } }, scoring.headline === PREFERENCE, otherwise);
    }),
};
