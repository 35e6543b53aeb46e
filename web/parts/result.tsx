import type { VNode } from 'preact';
import { CAUSE_LABELS } from '../../src/features/grades/causes.js';
import { labelOf } from '../../src/report/catalog.js';
import type { Standing } from '../../src/server/explore/query-index.js';

export const spaced = (name: string): string => name.replaceAll('_', ' ');

const CAUSES = new Map<string, string>(
  Object.entries({ ...CAUSE_LABELS, provider: "Provider's fault", ours: 'Our fault', unknown: 'Cause unknown' }),
);

/** The cause of a miss or the kind of a failure, in words. */
export const causeLabel = (cause: string): string => CAUSES.get(cause) ?? labelOf(cause);

const TONES = { Complete: 'good', Partial: 'middling', Related: 'bad', Irrelevant: 'bad' };

/** How a trial, or the repeats of one, came out: as a sign and a word, not by colour alone. */
export function Result({
  score,
  states,
  level,
  compared,
}: Pick<Standing, 'score' | 'states'> & Partial<Standing>): VNode {
  if (score === null) return <span class="tag">{states.join(', ')}</span>;
  if (level) return <span class={`tag ${TONES[level]}`}>{level}</span>;
  if (score === 1) return <span class="tag good">✓ {compared ? 'won' : 'right'}</span>;
  if (score > 0) return <span class="tag middling">◐ {Math.min(99, Math.max(1, Math.round(score * 100)))}%</span>;
  const [only] = states.length === 1 ? states : [];
  return (
    <span class="tag bad">
      {only === 'error' ? '! error' : only === 'empty' ? '∅ empty' : `✕ ${compared ? 'lost' : 'wrong'}`}
    </span>
  );
}
