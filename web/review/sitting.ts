import { useContext, useEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../../src/core/errors.js';
import type { Mark, Sitting } from '../../src/features/review/types.js';
import { describeUndone } from '../../src/features/review/undone.js';
import type { TurnReply, UndoReply } from '../../src/server/routes/review.js';
import { apiUrl } from '../address.js';
import { Revision, request } from '../api.js';
import { keepDraft } from './draft.js';
import { pageDraftKey } from './found-pages.js';

interface Step {
  /** The sitting that `turn` belongs to. */
  sitting?: Sitting;
  turn?: TurnReply;
  error?: string;
  /** What the last step did, for the grader to see. */
  said?: string;
  /** The grader did nothing to bring it about. */
  unasked?: boolean;
}

export interface Turns extends Omit<Step, 'sitting'> {
  mark(mark: Mark, said: string): void;
  undo(): void;
  /** Reads the turn again, after an act that was no mark. */
  refresh(said: string): void;
}

export const markDraftKey = (grader: string, subject: string): string => `${grader} ${subject}`;

const keyOf = (sitting?: Sitting): string =>
  JSON.stringify([sitting?.grader, sitting?.kind, sitting?.pile, sitting?.ungraded, sitting?.subject]);

/** A grader's way through the piles. `move` is called when a step has led to another sitting. */
export function useTurns(run: string, sitting: Sitting, move: (to: Sitting) => void): Turns {
  const [state, setState] = useState<Step>({});
  const [busy, wanted, steps] = [useRef(false), useRef(''), useRef(0)];
  wanted.current = keyOf(sitting);
  const turn = keyOf(state.sitting) === wanted.current ? state.turn : undefined;
  const read = (of: Sitting): Promise<TurnReply> => request(apiUrl(run, 'review/next', { ...of }));
  // Whatever else happens, the item on the screen stays there.
  const held = { ...sitting, subject: turn?.item?.subject };

  /** A mark is refused if its item has changed, or has gone with a rescore. So it is read again, or else the pile's next. */
  const recover = async (): Promise<Step> => {
    const pile = { ...sitting, subject: undefined };
    return read(turn ? held : sitting)
      .then((again) => ({ sitting, turn: again }))
      .catch(async () => ({ sitting: pile, turn: await read(pile) }))
      .catch(() => ({ sitting, turn }));
  };
  const step = async (take: () => Promise<Step>): Promise<void> => {
    const own = ++steps.current;
    const next = await take().catch(async (error: unknown) => ({ ...(await recover()), error: messageOf(error) }));
    if (own !== steps.current || wanted.current !== keyOf(sitting)) return;
    setState(next);
    if (next.sitting && keyOf(next.sitting) !== wanted.current) move(next.sitting);
  };
  // A key pressed while an act is under way is dropped, since it would grade an item that nobody has seen.
  const act = async (take: () => Promise<Step>): Promise<void> => {
    if (busy.current) return;
    busy.current = true;
    await step(take);
    busy.current = false;
  };
  useEffect(() => {
    if (!turn) void step(async () => ({ sitting, turn: await read(sitting) }));
  }, [wanted.current]);
  // An empty pile fills as the run goes on, or as others grade.
  const revision = useContext(Revision);
  useEffect(() => {
    if (turn && !turn.item && !busy.current)
      void step(async () => ({ ...state, turn: await read(sitting), unasked: true }));
  }, [revision]);

  return {
    ...state,
    turn,
    refresh: (said) => act(async () => ({ sitting, turn: await read(held), said })),
    mark: (mark, said) =>
      act(async () => {
        const next = await request<TurnReply>(apiUrl(run, 'review/marks'), { ...sitting, mark });
        if (mark.value !== null) keepDraft(markDraftKey(sitting.grader, mark.subject));
        return { sitting: { ...sitting, subject: undefined }, turn: next, said };
      }),
    undo: () =>
      act(async () => {
        const { undone, ...next } = await request<UndoReply>(apiUrl(run, 'review/undo'), held);
        const said = describeUndone(undone);
        if (undone && 'page' in undone && undone.page.grade > 0) keepDraft(pageDraftKey(run), undone.page);
        if (!undone || 'page' in undone) return { sitting, turn: next, said };
        const { subject, value, flags, text } = undone.mark;
        if (value !== null) keepDraft(markDraftKey(sitting.grader, subject), { flags, text });
        return { sitting: { ...sitting, kind: undone.kind, pile: undone.pile, subject }, turn: next, said };
      }),
  };
}
