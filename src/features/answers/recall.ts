import { type Hit, onlyAnId } from '../../core/hit.js';
import type { Query } from '../../core/query.js';
import type { Outcome } from '../../core/trial.js';
import { checkCanaries } from '../../engine/judging/canaries.js';
import { answerFinder } from '../../engine/judging/contains.js';
import { GRADES, type Grade } from '../../engine/judging/criteria.js';
import { fence, readable } from '../../engine/judging/fence.js';
import { describeJudging, estimateJudging, judge, judgingCapacity, type Verdict } from '../../engine/judging/judge.js';
import { goldOf } from '../../engine/judging/quantity.js';
import { judgeModels, typicalHitTokens } from '../../engine/models/models.js';
import type { Session } from '../../engine/session.js';
import type { Step } from '../../engine/stage.js';
import type { Findings, StageTrial } from '../../engine/trial.js';
import { fenceTask } from './judge.js';
import { findLeaks } from './leaks.js';

const HOW_TO_GRADE =
  'Add literal "answers" to the rows or set models.judge, then run "searchproof rescore --queries FILE": no search is repeated. To grade by hand instead, set "grade_results: true" and rescore.';

export const NO_TEXT =
  'The saved results have no text to read or judge. Use "protocol: retrieval" with "qrels" to grade them by their ids.';

/** Saved results may be bare ids. Then a query that they lack is no more gradable by its text than the others. */
export function lacksText({ facts, detail: { hits } }: StageTrial): boolean {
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
  agreement?: [unanimous: number, judged: number];
}

export function rankByRules(answers: string[], hits: readonly Hit[]): number | null {
  const holdsAnswer = answerFinder(answers);
  return hits.findIndex(({ title, text }) => holdsAnswer(text) || holdsAnswer(title)) + 1 || null;
}

/** The rules read as much of each hit as a model would. */
export function recallByRules({ session, query }: StageTrial, hits: readonly Hit[]): number | null {
  const { max_hit_characters } = session.config.settings;
  return rankByRules(
    goldOf(query),
    hits.map((hit) => readable(hit, max_hit_characters)),
  );
}

async function judgeHit(session: Session, query: Query, hit: Hit): Promise<Verdict<Grade>> {
  const { title, text } = readable(hit, session.config.settings.max_hit_characters);
  const material = `${await fenceTask(session, query)}\n${fence('result', { title, text })}`;
  return judge(session, { kind: 'recall', prompt: 'recall', material, labels: GRADES, query });
}

/** One hit at a time, so that none is read in the light of another, and none after the first that holds the answer. */
async function recallByModel({ session, query }: StageTrial, hits: Hit[]): Promise<Recalled> {
  let unknown: Recalled['unknown'];
  let agreement: Recalled['agreement'];
  for (const [at, hit] of hits.entries()) {
    if (`${hit.title}${hit.text}`.trim() === '') continue;
    const { label, reason, votes } = await judgeHit(session, query, hit);
    if (votes && !votes.includes(null)) {
      const [unanimous, judged] = agreement ?? [0, 0];
      agreement = [unanimous + Number(new Set(votes).size === 1), judged + 1];
    }
    if (label === 'CORRECT') return { rank: at + 1, unknown, agreement };
    if (label === null) unknown ??= { rank: at + 1, reason };
  }
  return { rank: null, unknown, agreement };
}

export function leaksIn(query: Query, hits: readonly Hit[]): Findings['facts'] {
  const leaks = query.unanswerable ? [] : findLeaks(query, hits);
  return leaks.length > 0 ? { leaks: leaks.slice(0, 10) } : {};
}

/** Notes the hits that look like a copy of the answer key. */
export const flagLeaks: Step = { run: async ({ query, detail }) => ({ facts: leaksIn(query, detail.hits) }) };

/** Finds the first hit that holds the whole answer by itself, and measures `ar@k`. The outcome is `ar@K`. */
export const recall: Step<[hits: Hit[]], Outcome> = {
  async run(trial, hits) {
    const { answers = [], unanswerable } = trial.query;
    const { config } = trial.session;
    if (unanswerable) return { value: { ungraded: 'The query is unanswerable, so there is no answer to find.' } };
    const leaks = leaksIn(trial.query, hits);
    const byModel = judgeModels(config).length > 0;
    if (!byModel && answers.length === 0)
      return { value: { ungraded: `The rules judge needs literal answers. ${HOW_TO_GRADE}` }, facts: leaks };

    const recalled: Recalled = byModel ? await recallByModel(trial, hits) : { rank: recallByRules(trial, hits) };
    const { rank, unknown, agreement } = recalled;
    const measures: Findings['measures'] = {};
    for (const depth of recallDepths(config.settings.results)) {
      const found = rank !== null && rank <= depth;
      if (found || !unknown || unknown.rank > depth) measures[`ar@${depth}`] = found;
    }
    const facts = { ...leaks, recallAgreement: agreement };
    if (rank === null && unknown) return { value: { ungraded: unknown.reason }, facts, measures };
    return { value: { score: Number(rank !== null) }, facts, measures, detail: { answerRank: rank } };
  },
  async describe({ config, queries }) {
    if (judgeModels(config).length > 0) return describeJudging(config, 'recall');
    const { grade_results, qrels, max_hit_characters } = config.settings;
    const gradable = grade_results || qrels !== undefined || queries.some(({ answers }) => answers?.length);
    const message = `Nothing in this run can be graded: no query has literal answers. The results are still collected. ${HOW_TO_GRADE}`;
    return {
      method: { recall_judge: 'rules 2', max_hit_characters },
      warnings: gradable ? [] : [{ code: 'nothing_gradable', message }],
    };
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
