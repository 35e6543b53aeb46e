import { allDone } from '../../core/collections.js';
import { goesStale, type Query } from '../../core/query.js';
import { fence } from '../../engine/judging/fence.js';
import { judge } from '../../engine/judging/judge.js';
import { majority } from '../../engine/judging/panel.js';
import { runDate } from '../../engine/run-date.js';
import type { Session } from '../../engine/session.js';
import type { Winner } from './facts.js';
import type { Output } from './output.js';

const TURNED = { A: 'B', TIE: 'TIE', B: 'A' } as const;
/** With no template to follow, a model tends to go on in the tags of the material unless this comes last. */
const closing = 'Which output is better? Reply with the JSON object and nothing else.';

export interface Ruling {
  /** Null if it is ungraded. */
  winner: Winner | null;
  /** Each judge's winner over both orders, where there is a panel. */
  votes?: (Winner | null)[];
  /** How many readings chose the output shown first, and how many the other. */
  positions: [number, number];
  /** With A shown first, and with B shown first. */
  reasons: [string, string];
  /** Why it is ungraded. */
  fault?: string;
}

type Reading = Awaited<ReturnType<typeof judge<Winner>>>;

/** A split panel has no one reason, so each judge's is given. */
function reasonOf({ label, reason, votes = [], replies }: Reading): string {
  const own = votes.flatMap((vote, seat) => (vote && !label ? `For ${vote}: ${replies[seat]?.reason ?? ''}` : []));
  return [reason, ...own].join(' ');
}

/** One reading, in this order. */
export async function judgeInOrder(
  session: Session,
  query: Query,
  first: Pick<Output, 'fenced'>,
  second: Pick<Output, 'fenced'>,
): Promise<Reading> {
  const day = goesStale(query) ? await runDate(session) : undefined;
  const parts = [fence('query', query.query), first.fenced('output_a'), second.fenced('output_b')];
  const material = [...(day ? [fence('asked_on', day)] : []), ...parts].join('\n');
  const labels = ['A', 'B', 'TIE'] as const;
  return judge(session, { kind: 'comparison', prompt: 'compare', field: 'winner', material, closing, labels, query });
}

/** Has each judge read the two in both orders. Orders that disagree are a tie, and so is a panel with no majority. */
export async function judgePair(session: Session, query: Query, a: Output, b: Output): Promise<Ruling> {
  const [forth, back] = await allDone([judgeInOrder(session, query, a, b), judgeInOrder(session, query, b, a)]);
  const [forthVotes, backVotes] = [forth.votes ?? [forth.label], back.votes ?? [back.label]];
  const votes = forthVotes.map((vote, seat) => {
    const other = backVotes[seat];
    if (!vote || !other) return null;
    return vote === TURNED[other] ? vote : 'TIE';
  });
  const winner = majority(votes) ?? (votes.includes(null) ? null : 'TIE');
  const chose = (label: Winner): number => [...forthVotes, ...backVotes].filter((vote) => vote === label).length;
  const unread = [forth, back].find(({ label }) => label === null)?.reason ?? 'The panel has no majority.';
  return {
    winner,
    ...(forth.votes && { votes }),
    positions: [chose('A'), chose('B')],
    reasons: [reasonOf(forth), reasonOf(back)],
    ...(winner === null && { fault: unread }),
  };
}
