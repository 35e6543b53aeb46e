import { statesGold } from '../../core/query.js';
import { isMade, keyOf, type TrialSummary, withOutcome } from '../../core/trial.js';
import { cardOf, criteriaOf } from '../../engine/judging/criteria.js';
import { labelOf } from '../../report/catalog.js';
import { overruleLists } from '../lists/index.js';
import type { ReviewKind } from '../review/index.js';
import { poolEvidence } from './evidence.js';

const GUIDELINES = `Grade each answer against its criteria, pass or fail.
- One of the gold answers is enough, in any wording. Everything under "must cover" is required.
- A gold list needs every item, in any order, and no wrong one.
- There is no partial credit. An answer that hedges between candidates, or declines, is incorrect.
- If the query is unanswerable, only declining is correct.
- Where the criteria describe the answer without stating it, go by the evidence, or look the facts up. A sure tone earns nothing.`;

export const answerKind: ReviewKind = {
  name: 'answer',
  plural: 'answers',
  decides: ['accuracy'],
  choices: [
    { value: 'INCORRECT', key: 'n', meaning: 'wrong, partial, hedged or declined' },
    { value: 'CORRECT', key: 'y', meaning: 'meets all the criteria' },
  ],
  ordinal: false,
  guidelines: () => GUIDELINES,
  exhibit(query, { detail }) {
    const shown = { query: query.query, ...criteriaOf(query), card: cardOf(query), answer: detail.answer };
    return { fields: Object.entries(shown).flatMap(([name, text]) => (text ? { name: labelOf(name), text } : [])) };
  },
  async evidence({ store, run, scoring, queries }, key) {
    const query = queries.get(key.queryId);
    if (!query) return [];
    const asked = query.time_sensitive ? [{ name: 'Asked on', text: run.createdAt.slice(0, 10) }] : [];
    if (query.unanswerable || statesGold(query) || cardOf(query)) return asked;
    const trials = (await store.trials.ofQueries(scoring.id, [query.id])).filter(({ state }) => state !== 'pending');
    const own = trials.find((trial) => keyOf(trial) === keyOf(key));
    if (own?.facts.answerBasis === 'gold') return asked;
    const hits = trials.flatMap(({ detail }) => detail.hits);
    const pool = poolEvidence(query.query, hits, Number(scoring.method.max_hit_characters ?? Infinity));
    const evidence = pool(own?.detail.answer ?? '').map(({ url, title, date, text }) => ({
      name: 'Evidence',
      text: [title, date, text].filter(Boolean).join('\n'),
      url,
    }));
    const text = `This query states none. Check the answer against ${evidence.length > 0 ? 'what all providers found' : 'what you can look up'}.`;
    const described = Object.values(criteriaOf(query)).some(Boolean);
    return [...asked, ...(described ? [] : [{ name: 'Criteria', text }]), ...evidence];
  },
  relabel({ trials, scoring }, labels) {
    const answerOf = ({ facts }: TrialSummary) => facts.judged?.find(({ kind }) => kind === 'answer');
    const labelFor = (trial: TrialSummary) => labels.get(answerOf(trial)?.subject ?? '')?.value;
    const graded = new Set(trials.filter(labelFor).map(({ queryId }) => queryId));
    const overruledAs = (trial: TrialSummary) =>
      labelFor(trial) === answerOf(trial)?.label ? undefined : labelFor(trial);
    return overruleLists(trials, overruledAs).map((trial) => {
      const { state, facts, queryId } = trial;
      const label = labelFor(trial);
      if (scoring.headline !== 'accuracy') {
        const measures = { ...facts.measures, accuracy: Number(label === 'CORRECT') };
        return label ? { ...trial, facts: { ...facts, measures } } : trial;
      }
      // Once people have made a query gradable, giving no answer to it is a failure like any other.
      const unanswered =
        state === 'ungraded' && graded.has(queryId) && !answerOf(trial) && (facts.failure || facts.declined);
      if (!isMade(trial) || (!label && !unanswered)) return trial;
      return withOutcome(trial, { score: Number(label === 'CORRECT') }, !facts.foundNothing);
    });
  },
};
