import { groupBy } from '../../core/collections.js';
import type { GradedHit, Miss } from '../../core/grade.js';
import type { Query } from '../../core/query.js';
import { keyOf, type TrialFacts, type TrialSummary } from '../../core/trial.js';
import { count, shorten } from '../../core/words.js';
import type { RunData } from '../data.js';
import { scaleOf } from './regrade.js';

/** Whether a word such as "yes" is in a text says nothing about the answer. */
const NOT_QUOTABLE = /^\W*(yes|no|true|false)\W*$/i;

/** The rank of the first hit that would have served: null if none would, undefined if nobody can tell. */
function servingRank(query: Query, { grading, trace }: TrialFacts, relevant: number): number | null | undefined {
  const answering = trace?.read !== undefined;
  const blind = query.answers?.some((answer) => NOT_QUOTABLE.test(answer)) === true;
  if (trace?.pages.length === 0) return null;
  const hits = grading?.hits ?? [];
  // A model can answer from any source, whereas a hit must reach the relevant grade.
  const serves = ({ grade, statesAnswer, stale, by }: GradedHit): boolean =>
    answering && by !== 'qrels'
      ? grade === 3 || (statesAnswer === true && !stale) || (by === 'rules' && statesAnswer === true)
      : (grade ?? 0) >= relevant;
  if (blind && answering && hits.every(({ by }) => by === undefined || by === 'rules')) return undefined;
  const first = hits.findIndex(serves) + 1;
  const recalled = trace?.answerRank;
  // The recall judge speaks for a hit that has no grade.
  if (answering && recalled && (hits[recalled - 1]?.grade ?? null) === null)
    return Math.min(recalled, first || recalled);
  if (first > 0) return first;
  return recalled === null || (hits.length > 0 && hits.every(({ grade }) => grade !== null)) ? null : undefined;
}

function whereItWas(rank: number, { trace }: TrialFacts): Miss {
  const read = trace?.read ?? 0;
  if (rank > read)
    return { cause: 'ranked_low', evidence: `Result ${rank} held the answer, and the model read the first ${read}.` };
  return { cause: 'misread', evidence: `Result ${rank} held the answer, and the model read it.` };
}

/** `goodPages`: what shows, for a page's hash, that the page has the answer. */
function whyAbsent({ trace, grading }: TrialFacts, goodPages: Map<string, string>): Miss {
  const pages = trace?.pages ?? [];
  const lacked = (rank: number, proof: string): Miss => ({
    cause: 'snippet_lacked_fact',
    evidence: `Result ${rank} is the right page, but its text lacked the answer: ${proof}.`,
  });
  if (pages.length === 0) return { cause: 'not_retrieved', evidence: 'The search returned nothing.' };
  const stated = (grading?.hits.findIndex(({ statesAnswer }) => statesAnswer) ?? -1) + 1;
  if (stated > 0) {
    const flaw = grading?.hits[stated - 1]?.stale
      ? 'it is stale'
      : 'it was not graded as enough, from an acceptable source';
    return { cause: 'not_retrieved', evidence: `Result ${stated} states an answer, but ${flaw}.` };
  }
  if (trace?.fetchedRank) return lacked(trace.fetchedRank, 'the page was fetched, and holds it');
  const known = pages.findIndex((page) => goodPages.has(page));
  if (known >= 0) return lacked(known + 1, goodPages.get(pages[known] ?? '') ?? '');
  if (trace?.namedRank) return lacked(trace.namedRank, 'the query names that page as its source');
  return { cause: 'not_retrieved', evidence: `No answer in ${count(pages.length, 'result')}.` };
}

function missesOfQuery(query: Query, trials: TrialSummary[], relevant: number): [string, Miss][] {
  const ranks = trials.map(({ facts }) => servingRank(query, facts, relevant));
  const goodPages = new Map<string, string>();
  for (const [index, { provider, facts }] of trials.entries()) {
    const page = facts.trace?.pages[(ranks[index] ?? 0) - 1];
    if (page) goodPages.set(page, `${provider} returned the answer from that page`);
    for (const found of facts.grading?.found ?? [])
      if (found.grade >= relevant) goodPages.set(found.page, 'a person found the answer on that page');
  }
  const missOf = ({ facts }: TrialSummary, rank: number | null | undefined): Miss => {
    if (facts.failure) return { cause: 'call_failed', evidence: shorten(facts.failure.message, 200) };
    const { cutRank } = facts.trace ?? {};
    if (cutRank && rank !== undefined && (rank === null || rank >= cutRank)) {
      const evidence = `Result ${cutRank} held the answer, past the cap on what the model reads (max_hit_characters).`;
      return { cause: 'cut_off', evidence };
    }
    if (rank === undefined)
      return { cause: 'unknown', evidence: 'Nobody has judged whether each result held the answer.' };
    return rank === null ? whyAbsent(facts, goodPages) : whereItWas(rank, facts);
  };
  return trials.flatMap((trial, index): [string, Miss][] =>
    trial.score === null || trial.score >= 1 ? [] : [[keyOf(trial), missOf(trial, ranks[index])]],
  );
}

/** One cause for each trial that fell short on the headline, by the trial's key. Empty if the run kept no evidence for it. */
export function missesOf(data: RunData): Map<string, Miss> {
  if (!data.trials.some(({ facts }) => facts.trace)) return new Map();
  const { relevantGrade } = scaleOf(data);
  return new Map(
    [...groupBy(data.trials, ({ queryId }) => queryId)].flatMap(([id, trials]) => {
      const query = data.queries.get(id);
      return query && !query.unanswerable ? missesOfQuery(query, trials, relevantGrade) : [];
    }),
  );
}
