import { groupBy } from '../../../core/collections.js';
import type { Query } from '../../../core/query.js';
import { keyOf, type TrialFacts, type TrialSummary } from '../../../core/trial.js';
import { count, shorten } from '../../../core/words.js';
import { isRelative } from '../../../report/catalog.js';
import type { RunData } from '../../../report/data.js';
import type { Miss } from '../causes.js';
import type { GradedHit } from '../facts.js';
import { scaleOf } from './regrade.js';

/** Whether a word such as "yes" is in a text says nothing about the answer. */
export function asksYesOrNo({ answers = [] }: Query): boolean {
  return answers.some((answer) => /^\W*(yes|no|true|false)\W*$/i.test(answer));
}

/** The rank of the first hit that would have served: null if none would, undefined if nobody can tell. */
type Rank = number | null | undefined;

function firstRelevant(hits: GradedHit[], relevant: number): Rank {
  const rank = hits.findIndex(({ grade }) => (grade ?? 0) >= relevant) + 1;
  return rank || (hits.every(({ grade }) => grade !== null) ? null : undefined);
}

/** A model can answer from a source of any standing. Qrels grade a document, and say nothing of the text that it read. */
function firstAnswering(query: Query, hits: GradedHit[], recalled: Rank): Rank {
  const read = (hit: GradedHit | undefined): boolean => hit?.by === 'person' || hit?.by === 'model';
  const graded = hits.findIndex((hit) => read(hit) && (hit.grade === 3 || (hit.statesAnswer && !hit.stale))) + 1;
  if (hits.length > 0 && hits.every(read)) return graded || null;
  if (asksYesOrNo(query)) return graded || undefined;
  if (recalled && !read(hits[recalled - 1])) return Math.min(recalled, graded || recalled);
  return graded || (recalled === null ? null : undefined);
}

function servingRank(query: Query, { grading, trace }: TrialFacts, relevant: number): Rank {
  if (trace?.pages.length === 0) return null;
  if (trace?.read === undefined) return grading && firstRelevant(grading.hits, relevant);
  // The rules give 2 or 3 exactly where the answer is stated.
  const { answerRank = grading?.grader === 'rules' ? firstRelevant(grading.hits, 2) : undefined } = trace;
  return firstAnswering(query, grading?.hits ?? [], answerRank);
}

function whereItWas(rank: number, { trace }: TrialFacts): Miss {
  const read = trace?.read ?? 0;
  if (rank > read)
    return { cause: 'ranked_low', evidence: `Result ${rank} held the answer, and the model read the first ${read}.` };
  return { cause: 'misread', evidence: `Result ${rank} held the answer, and the model read it.` };
}

/** What else can have kept the answer from an agent, when nothing that it read held it. */
function whyAgentLacked({ trace }: TrialFacts): Miss | undefined {
  const { searches = 0, failed = 0, unreadRank } = trace?.agent ?? {};
  if (unreadRank)
    return { cause: 'ranked_low', evidence: `Result ${unreadRank} of a search held the answer, below read_results.` };
  const evidence = `${failed} of ${searches} searches failed, and the rest returned nothing.`;
  return failed > 0 && trace?.pages.length === 0 ? { cause: 'call_failed', evidence } : undefined;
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
    for (const [at, { by, grade }] of (facts.grading?.hits ?? []).entries()) {
      const listed = by === 'qrels' && (grade ?? 0) >= relevant && facts.trace?.read !== undefined;
      if (listed) goodPages.set(facts.trace?.pages[at] ?? '', 'the qrels mark that page as relevant');
    }
    for (const found of facts.grading?.found ?? [])
      if (found.grade >= relevant) goodPages.set(found.page, 'a person found the answer on that page');
  }
  const missOf = ({ facts }: TrialSummary, rank: Rank): Miss => {
    if (facts.failure) return { cause: 'call_failed', evidence: shorten(facts.failure.message, 200) };
    const { cutRank, agent } = facts.trace ?? {};
    if (agent?.searches === 0) return { cause: 'unknown', evidence: 'The agent made no search.' };
    if (cutRank && rank !== undefined && (rank === null || rank >= cutRank)) {
      const evidence = `Result ${cutRank} held the answer, past the cap on what is read (max_hit_characters).`;
      return { cause: 'cut_off', evidence };
    }
    if (rank === undefined)
      return { cause: 'unknown', evidence: 'Nobody has judged whether each result held the answer.' };
    return rank === null ? (whyAgentLacked(facts) ?? whyAbsent(facts, goodPages)) : whereItWas(rank, facts);
  };
  return trials.flatMap((trial, index): [string, Miss][] =>
    trial.score === null || trial.score >= 1 ? [] : [[keyOf(trial), missOf(trial, ranks[index])]],
  );
}

/** One cause for each trial that fell short on the headline or failed, by the trial's key. A baseline has none. */
export function missesOf(data: RunData): Map<string, Miss> {
  if (isRelative(data.scoring.headline)) return new Map();
  const answers = ['accuracy', 'card_score'].includes(data.scoring.headline);
  if (!answers && !data.trials.some(({ facts }) => facts.trace)) return new Map();
  const traced = data.trials.filter(({ facts }) => facts.trace || facts.failure);
  const { relevantGrade } = scaleOf(data);
  return new Map(
    [...groupBy(traced, ({ queryId }) => queryId)].flatMap(([id, trials]) => {
      const query = data.queries.get(id);
      // Where there is nothing to find, only a failed call is a miss.
      const own = query?.unanswerable
        ? trials.filter(({ facts }) => facts.failure).map((trial) => ({ ...trial, score: 0 }))
        : trials;
      return query ? missesOfQuery(query, own, relevantGrade) : [];
    }),
  );
}
