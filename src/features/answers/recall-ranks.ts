import { answeredBy } from '../../config/config.js';
import { oncePer } from '../../core/collections.js';
import type { Hit } from '../../core/hit.js';
import type { Query } from '../../core/query.js';
import { type Outcome, type Trial, withOutcome } from '../../core/trial.js';
import { readable } from '../../engine/judging/fence.js';
import { judgeModels } from '../../engine/models/models.js';
import { depthIn, hitCharactersOf } from '../../engine/rows.js';
import type { Session, Setup } from '../../engine/session.js';
import type { Findings, StageTrial } from '../../engine/trial.js';
import { asksForList, itemRanksByModel, itemRanksByRules } from '../lists/index.js';
import { fenceTask } from './judge.js';
import { isBlank, judgeHits, judgesInGroups, type Ruling } from './recall-judge.js';

/** `ar@k` at each depth that is known, and `ar@K` as the outcome. */
type Recall = Omit<Findings, 'measures'> & { value: Outcome; measures: Record<string, number> };

/** Ranks count from 1. */
interface Recalled {
  /** The first hit that holds the answer. */
  rank: number | null;
  /** The first hit before it that the judge could not grade. */
  unknown?: { rank: number; reason: string };
  agreement?: [unanimous: number, judged: number];
}

const recallDepths = oncePer((setup: Setup): number[] => {
  const deepest = depthIn(setup);
  return [...new Set([1, 5, deepest])].filter((depth) => depth <= deepest);
});

/** Asks about no hit after the first that holds the answer. */
export async function firstHolder(
  hits: Hit[],
  rulingOn: (hit: Hit) => Promise<Ruling> | Ruling | undefined,
): Promise<Recalled> {
  let unknown: Recalled['unknown'];
  let agreement: Recalled['agreement'];
  for (const [at, hit] of hits.entries()) {
    if (isBlank(hit)) continue;
    const { label = null, reason = '', votes } = (await rulingOn(hit)) ?? {};
    if (votes && !votes.includes(null)) {
      const [unanimous, judged] = agreement ?? [0, 0];
      agreement = [unanimous + Number(new Set(votes).size === 1), judged + 1];
    }
    if (label === 'CORRECT') return { rank: at + 1, unknown, agreement };
    if (label === null) unknown ??= { rank: at + 1, reason };
  }
  return { rank: null, unknown, agreement };
}

export function recallOf(setup: Setup, { rank, unknown, agreement }: Recalled): Recall {
  const measures: Recall['measures'] = {};
  for (const depth of recallDepths(setup)) {
    const found = rank !== null && rank <= depth;
    if (found || !unknown || unknown.rank > depth) measures[`ar@${depth}`] = Number(found);
  }
  const facts = { recallAgreement: agreement };
  if (rank === null && unknown) return { value: { ungraded: unknown.reason }, facts, measures };
  return { value: { score: Number(rank !== null) }, facts, measures, detail: { answerRank: rank } };
}

/** For a list, recall is the share of its items that the hits hold. The answer's rank is where the last of them is. */
export async function recallOfList({ session, config, query }: StageTrial, hits: Hit[]): Promise<Recall> {
  const read = hits.map((hit) => readable(hit, config.settings.max_hit_characters));
  const ranks =
    judgeModels(session.config).length > 0
      ? await itemRanksByModel(session, query, await fenceTask(session, query), read)
      : itemRanksByRules(query, read);
  if ('ungraded' in ranks) return { value: ranks, measures: {} };
  const shareAt = (depth: number): number => ranks.filter((rank) => rank > 0 && rank <= depth).length / ranks.length;
  return {
    value: { score: shareAt(hits.length) },
    measures: Object.fromEntries(recallDepths(session).map((depth) => [`ar@${depth}`, shareAt(depth)])),
    detail: { answerRank: ranks.includes(0) ? null : Math.max(...ranks) },
  };
}

/** Whether a model judges all providers' hits for this query together. */
export function recallsInPool({ config }: Setup, query: Query): boolean {
  return judgeModels(config).length > 0 && judgesInGroups(config) && !query.unanswerable && !asksForList(query);
}

export async function recallPool(session: Session, query: Query, trials: Trial[]): Promise<Trial[]> {
  const readOf = ({ provider, detail }: Trial): Hit[] => {
    const characters = hitCharactersOf(session, provider);
    return detail.hits.map((hit) => readable(hit, characters));
  };
  const lists = trials.filter(({ facts }) => facts.recalledInPool).map(readOf);
  const rulingOn = await judgeHits(session, query, lists);
  const recalled = async (trial: Trial): Promise<Trial> => {
    const hits = readOf(trial);
    const { value, facts, measures, detail } = recallOf(session, await firstHolder(hits, rulingOn));
    const others = Object.entries(trial.facts.measures).filter(([name]) => !name.startsWith('ar@'));
    const next = {
      ...trial,
      facts: { ...trial.facts, ...facts, measures: { ...Object.fromEntries(others), ...measures } },
      detail: { ...trial.detail, answerRank: detail?.answerRank },
    };
    return answeredBy(session.config) === 'nobody' ? withOutcome(next, value, hits.length > 0) : next;
  };
  return Promise.all(trials.map((trial) => (trial.facts.recalledInPool ? recalled(trial) : trial)));
}
