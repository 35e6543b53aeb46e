import { memo } from '../../core/collections.js';
import { InputError } from '../../core/errors.js';
import type { Review } from '../../features/review/desk.js';
import type { Sitting } from '../../features/review/types.js';
import { describeUndone } from '../../features/review/undone.js';
import { Prompter } from './prompter.js';
import type { Draft } from './screen.js';

/**
 * Serves items until `goal` are graded, the pile is empty or the grader stops. Gives how many were graded.
 * With `chosen`, it serves those subjects in place of the pile.
 */
export async function gradeInTerminal(
  review: Review,
  sitting: Sitting,
  goal: number,
  chosen?: string[],
): Promise<number> {
  const prompter = new Prompter();
  /** The subjects that this sitting has graded. */
  const graded = new Set<string>();
  /** Items that were passed over with nothing stored. */
  const putOff = new Set<string>();
  /** Flags and corrections that are not stored, by subject. */
  const drafts = new Map<string, Draft>();
  /** Items that come before the pile's next, the last first: those that an undo brought back, or whose mark was refused. */
  const reopened: Sitting[] = [];
  let notice = '';

  const isOpen = (subject: string): boolean => !putOff.has(subject) && !graded.has(subject);
  const nextTurn = (): Sitting | undefined => {
    if (reopened.length > 0 || graded.size >= goal) return reopened.at(-1);
    const subject = chosen?.find(isOpen);
    return chosen ? (subject === undefined ? undefined : { ...sitting, subject }) : sitting;
  };

  try {
    for (;;) {
      const turn = nextTurn();
      const rubric = review.rubric((turn ?? sitting).kind);
      const pile = turn ? await review.next(turn, putOff.size + 1) : [];
      const item = pile.find(({ subject }) => subject === turn?.subject || !putOff.has(subject));
      const draft = memo(drafts, item?.subject ?? '', (): Draft => ({ flags: {} }));
      const own = rubric.name === review.rubric(sitting.kind).name && graded.size < goal;
      const place = item ? `${rubric.name}${own ? ` ${graded.size + 1} of ${goal}` : ''}` : 'that was the last';
      const reply = await prompter.ask({ rubric, item, draft }, `${sitting.grader}: ${place}.${notice}`);
      notice = '';
      if (reply.does === 'stop') return graded.size;
      if (reply.does === 'undo') {
        const undone = await review.undo(sitting);
        notice = ` ${describeUndone(undone)}`;
        if (!undone || 'page' in undone) continue;
        const { subject, value, flags = {}, text } = undone.mark;
        graded.delete(subject);
        if (value !== null) drafts.set(subject, { flags, text });
        reopened.push({ ...sitting, kind: undone.kind, pile: undone.pile, subject });
      } else if (turn && item) {
        const { subject, version } = item;
        if (turn === reopened.at(-1)) reopened.pop();
        try {
          if (reply.does === 'grade') await review.record(turn, [{ subject, version, value: reply.value, ...draft }]);
          else if (turn.pile === 'disagreements' || chosen) putOff.add(subject);
          else await review.record(turn, [{ subject, value: null }]);
          if (reply.does === 'grade' && own) graded.add(subject);
        } catch (error) {
          if (!(error instanceof InputError)) throw error;
          notice = ` ${error.message}`;
          reopened.push({ ...turn, subject });
        }
      }
    }
  } finally {
    prompter.keys.listen(false);
  }
}
