import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Pile, ReviewProgress, Rubric, Sitting } from '../../src/features/review/types.js';
import { pageUrl } from '../address.js';
import { useKeys } from '../hooks.js';
import { Problem } from '../parts/states.js';
import { FoundPage } from './found-page.js';
import { Item } from './item.js';
import { useTurns } from './sitting.js';

export const PILE_WORDS: { pile: Pile; title: string; empty: string }[] = [
  { pile: 'sample', title: 'At random', empty: 'Nothing is left for you to grade.' },
  {
    pile: 'queue',
    title: 'Waiting',
    empty: 'Nothing waits for a person. What no judge could decide comes here.',
  },
  {
    pile: 'disagreements',
    title: 'Disagreements',
    empty: 'No disagreement is open. One comes here when two people grade the same thing differently.',
  },
];

function Tally({ graded, items, sampled, spot_check }: ReviewProgress): VNode {
  const checking = sampled < spot_check && spot_check < items;
  return (
    <>
      <progress value={checking ? sampled : graded} max={checking ? spot_check : items} aria-label="Your progress" />
      <span>
        {checking
          ? `${sampled} of a first ${spot_check} at random`
          : `${graded.toLocaleString('en-US')} of ${items.toLocaleString('en-US')} graded by you`}
      </span>
    </>
  );
}

/** One grader at one pile. */
export function Desk({ run, rubric, sitting }: { run: string; rubric: Rubric; sitting: Sitting }): VNode {
  const { turn, error, said, mark, undo } = useTurns(run, sitting);
  const [guided, setGuided] = useState(true);
  useKeys({ u: turn?.progress.can_undo ? undo : undefined, '?': () => setGuided(!guided) });
  if (!turn)
    return error === undefined ? (
      <p class="waiting" aria-busy="true">
        Reading the store…
      </p>
    ) : (
      <Problem message={error} />
    );

  const { item, progress } = turn;
  return (
    <>
      <nav class="tabs piles" aria-label="Piles">
        {PILE_WORDS.map(({ pile, title }) => (
          <a
            key={pile}
            href={pageUrl(run, 'review', { kind: sitting.kind, ungraded: sitting.ungraded, pile })}
            aria-current={pile === sitting.pile ? 'page' : undefined}
          >
            {title} <span class="tag">{progress.left[pile].toLocaleString('en-US')}</span>
          </a>
        ))}
      </nav>
      <div class="row tally">
        <Tally {...progress} />
        <span class="end" role="status">
          {said}
        </span>
        <button type="button" aria-keyshortcuts="u" disabled={!progress.can_undo} onClick={undo}>
          <kbd>u</kbd> Undo
        </button>
      </div>
      <Problem message={error} />
      {item ? (
        <Item key={item.subject} item={item} rubric={rubric} mark={mark} />
      ) : (
        <p class="blank">
          {PILE_WORDS.find(({ pile }) => pile === sitting.pile)?.empty} <a href={pageUrl(run)}>See the report</a>
        </p>
      )}
      {item && rubric.name === 'passage' && (
        <FoundPage key={`page ${item.subject}`} run={run} subject={item.subject} grader={sitting.grader} />
      )}
      <details class="guidelines" open={guided} onToggle={({ currentTarget }) => setGuided(currentTarget.open)}>
        <summary>
          Guidelines <kbd>?</kbd>
        </summary>
        <p class="passage">{rubric.guidelines}</p>
      </details>
    </>
  );
}
