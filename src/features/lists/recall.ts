import type { Hit } from '../../core/hit.js';
import { answerItems, type Query } from '../../core/query.js';
import { answerFinder } from '../../engine/judging/contains.js';
import { GRADES } from '../../engine/judging/criteria.js';
import { fence } from '../../engine/judging/fence.js';
import { judge } from '../../engine/judging/judge.js';
import { numbersUpTo } from '../../engine/judging/reply.js';
import type { Session } from '../../engine/session.js';

/** For each item, the rank of the first hit that holds it, or 0. */
type Ranks = number[];

export function itemRanksByRules(query: Query, hits: readonly Hit[]): Ranks {
  return answerItems(query)
    .map(answerFinder)
    .map((holds) => hits.findIndex(({ title, text }) => holds(text) || holds(title)) + 1);
}

/** One call reads all of a trial's hits. `task` is the query with its criteria, fenced. Gives the reason if it fails. */
export async function itemRanksByModel(
  session: Session,
  query: Query,
  task: string,
  hits: readonly Hit[],
): Promise<Ranks | { ungraded: string }> {
  const items = answerItems(query);
  if (hits.length === 0) return items.map(() => 0);
  const ranksIn = (given: unknown): Ranks | undefined => {
    const ranks = numbersUpTo(hits.length, given);
    return ranks?.length === items.length ? ranks : undefined;
  };
  const results = hits.map(({ title, text }, at) => fence('result', { number: String(at + 1), title, text }));
  const { label, reason, replies } = await judge(session, {
    kind: 'recall',
    prompt: 'recall-list',
    material: [task, ...results].join('\n'),
    labels: GRADES,
    fields: { first_results: '[one number for each item of gold_list]' },
    accepts: (reply) => ranksIn(reply.first_results) !== undefined,
    query,
  });
  const given = replies.flatMap((reply) => (reply ? [ranksIn(reply.first_results) ?? []] : []));
  const most = Math.floor(replies.length / 2) + 1;
  if (given.length < most) return { ungraded: label === null ? reason : 'The panel has no majority.' };
  // An item is held from the rank by which most of the panel have found it.
  return items.map((_, at) => given.flatMap((ranks) => ranks[at] || []).sort((a, b) => a - b)[most - 1] ?? 0);
}
