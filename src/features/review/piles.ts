import type { Item } from './items.js';
import type { ReviewKind } from './kind.js';
import { type Entry, isDisputed, labelThatCounts, type Opinions } from './labels.js';
import type { Pile } from './types.js';

/** One grader's view of one kind, with the labels as they now stand. */
export interface State {
  kind: ReviewKind;
  grader: string;
  /** By subject, in the random order. */
  items: Map<string, Item>;
  /** Those that stand on these items, oldest first. */
  entries: Entry[];
  opinions: Map<string, Opinions>;
}

export const isGradedBy = (grader: string, own: Opinions | undefined): boolean =>
  own !== undefined && (own.grades.has(grader) || own.settledBy.has(grader));

/** What a pile holds for the grader, in the random order. */
export function waiting({ grader, items, opinions }: State, pile: Pile, ungraded = false): Item[] {
  return [...items.values()].filter(({ subject, queued }) => {
    const own = opinions.get(subject);
    if (pile === 'disagreements') return isDisputed(own);
    if (isGradedBy(grader, own) || own?.skippedBy.has(grader)) return false;
    return pile === 'queue' ? queued && !labelThatCounts(own) : !(ungraded && labelThatCounts(own));
  });
}

/** The pile that an entry was made in. `state` is as its undoing left it, and `current` is the grader's pile now. */
export function pileOf({ items, opinions }: State, { subject, act }: Entry, current: Pile): Pile {
  if (act.action === 'settle' && isDisputed(opinions.get(subject))) return 'disagreements';
  const queued = act.action === 'grade' ? !act.drawn : current === 'queue';
  return queued && items.get(subject)?.queued ? 'queue' : 'sample';
}
