import type { Hit } from '../../core/hit.js';
import type { Query } from '../../core/query.js';
import { checkCanaries } from '../../engine/judging/canaries.js';
import { answerFinder } from '../../engine/judging/contains.js';
import { GRADES, type Grade } from '../../engine/judging/criteria.js';
import { fence, readable } from '../../engine/judging/fence.js';
import { describeJudging, estimateJudging, judge, judgingCapacity, type Verdict } from '../../engine/judging/judge.js';
import { judgeModels, typicalHitTokens } from '../../engine/models/models.js';
import type { Session } from '../../engine/session.js';
import type { Stage } from '../../engine/stage.js';
import type { OpenTrial, Outcome } from '../../engine/trial.js';
import { onlyAnId } from '../grades/passage.js';
import { gradesResults } from '../grades/settings.js';
import { fenceTask } from './judge.js';
import { findLeaks } from './leaks.js';

const HOW_TO_GRADE =
  'Add literal "answers" to the rows or set models.judge, then run "searchproof rescore --queries FILE": no search is repeated. To grade by hand instead, set "grade_results: true" and rescore.';

export const NO_TEXT =
  'The saved results have no text to read or judge. Use "protocol: retrieval" with "qrels" to grade them by their ids.';

/** Saved results may be bare ids. Then a query that they lack is no more gradable by its text than the others. */
export function lacksText({ facts, detail: { hits } }: OpenTrial): boolean {
  return facts.idsOnly === true || (hits.length > 0 && hits.every(onlyAnId));
}

/** The depths at which answer recall is reported. */
function recallDepths(results: number): number[] {
  return [...new Set([1, 5, results])].filter((depth) => depth <= results);
}

/** Ranks count from 1. */
interface Recalled {
  /** The first hit that holds the answer. */
  rank: number | null;
  /** The first hit before it that the judge could not grade. */
  unknown?: { rank: number; reason: string };
}

export function rankByRules(answers: string[], hits: readonly Hit[]): number | null {
  const holdsAnswer = answerFinder(answers);
  return hits.findIndex(({ title, text }) => holdsAnswer(text) || holdsAnswer(title)) + 1 || null;
}

async function judgeHit(session: Session, query: Query, hit: Hit): Promise<Verdict<Grade>> {
  const { title, text } = readable(hit, session.config.settings.max_hit_characters);
  const material = `${await fenceTask(session, query)}\n${fence('result', { title, text })}`;
  return judge(session, { kind: 'recall', prompt: 'recall', material, labels: GRADES, query });
}

/** One hit at a time, so that none is read in the light of another, and none after the first that holds the answer. */
async function recallByModel({ session, query, facts }: OpenTrial, hits: Hit[]): Promise<Recalled> {
  let unknown: Recalled['unknown'];
  for (const [at, hit] of hits.entries()) {
    if (`${hit.title}${hit.text}`.trim() === '') continue;
    const { label, reason, votes } = await judgeHit(session, query, hit);
    if (votes && !votes.includes(null)) {
      const [unanimous, judged] = facts.recallAgreement ?? [0, 0];
      facts.recallAgreement = [unanimous + Number(new Set(votes).size === 1), judged + 1];
    }
    if (label === 'CORRECT') return { rank: at + 1, unknown };
    if (label === null) unknown ??= { rank: at + 1, reason };
  }
  return { rank: null, unknown };
}

/** Notes the hits that look like a copy of the answer key. */
export function flagLeaks({ query, facts }: OpenTrial, hits: readonly Hit[]): void {
  const leaks = query.unanswerable ? [] : findLeaks(query, hits);
  if (leaks.length > 0) facts.leaks = leaks.slice(0, 10);
}

/** Finds the first hit that holds the whole answer by itself, and measures `ar@k`. The outcome is `ar@K`. */
export async function judgeRecall(trial: OpenTrial, hits: Hit[]): Promise<Outcome> {
  const { answers = [], unanswerable } = trial.query;
  const { config } = trial.session;
  if (unanswerable) return { ungraded: 'The query is unanswerable, so there is no answer to find.' };
  flagLeaks(trial, hits);
  const byModel = judgeModels(config).length > 0;
  if (!byModel && answers.length === 0) return { ungraded: `The rules judge needs literal answers. ${HOW_TO_GRADE}` };

  const { rank, unknown }: Recalled = byModel ? await recallByModel(trial, hits) : { rank: rankByRules(answers, hits) };
  for (const depth of recallDepths(config.settings.results)) {
    const found = rank !== null && rank <= depth;
    if (found || !unknown || unknown.rank > depth) trial.measure(`ar@${depth}`, found);
  }
  if (rank === null && unknown) return { ungraded: unknown.reason };
  trial.detail.answerRank = rank;
  return { score: Number(rank !== null) };
}

export const recall: Stage = {
  async describe({ config, queries }) {
    if (judgeModels(config).length > 0) return describeJudging(config, 'recall');
    const gradable = gradesResults(config.settings) || queries.some(({ answers }) => answers?.length);
    const message = `Nothing in this run can be graded: no query has literal answers. The results are still collected. ${HOW_TO_GRADE}`;
    return { method: { recall_judge: 'rules 1' }, warnings: gradable ? [] : [{ code: 'nothing_gradable', message }] };
  },
  estimate({ config }, { record }, query) {
    if (record.baseline || query.unanswerable) return [];
    const calls = Math.ceil(config.settings.results / 2);
    return estimateJudging(config, { calls, inputTokens: 300 + query.query.length / 4 + typicalHitTokens(config) });
  },
  capacity: judgingCapacity,
  before: (session) =>
    checkCanaries(session, 'a result', (query, text) =>
      judgeHit(session, query, { url: '', title: '', text, date: null }),
    ),
};
