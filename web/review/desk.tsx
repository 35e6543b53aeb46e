import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Pile, ReviewProgress, Rubric, Sitting } from '../../src/features/review/types.js';
import { go, pageUrl } from '../address.js';
import { useKeys } from '../hooks.js';
import { Problem, Waiting } from '../parts/states.js';
import { FoundPages } from './found-pages.js';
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

interface DeskProps {
  run: string;
  rubric: Rubric;
  sitting: Sitting;
  pooled: boolean;
  /** The query's page that the grader came from. */
  back?: string;
}

/** The second click of a double one would fall on the next item, or undo one more act. */
function singleClicksOnly(event: MouseEvent): void {
  if (event.detail > 1 && event.target instanceof Element && event.target.closest('button:not(.flag)')) {
    event.preventDefault();
    event.stopPropagation();
  }
}

/** One grader at one pile. */
export function Desk({ run, rubric, sitting, pooled, back }: DeskProps): VNode {
  const { turn, error, said, unasked, mark, undo, refresh } = useTurns(
    run,
    sitting,
    ({ kind, pile, ungraded, subject }) =>
      go(pageUrl(run, 'review', { kind, pile, ungraded, item: subject, back }), { replace: true }),
  );
  const [guided, setGuided] = useState(true);
  const [desk, top] = [useRef<HTMLDivElement>(null), useRef<HTMLDivElement>(null)];
  // Space skips. It must not press whichever button was last clicked.
  const takeFocus = (): void => desk.current?.focus({ preventScroll: true });
  useLayoutEffect(() => {
    if (unasked) return;
    takeFocus();
    top.current?.scrollIntoView({ block: 'nearest' });
  }, [turn, error]);
  useKeys({ u: turn?.progress.can_undo ? undo : undefined, '?': () => setGuided(!guided) });
  if (!turn) return error === undefined ? <Waiting /> : <Problem message={error} />;

  const { item, query, progress } = turn;
  return (
    // biome-ignore lint/a11y: it only guards the clicks on its buttons, each of which has its key
    <div
      class="desk"
      ref={desk}
      tabIndex={-1}
      onClickCapture={singleClicksOnly}
      onMouseUp={({ target }) => target instanceof Element && target.closest('button, summary') && takeFocus()}
    >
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
      <div class="row tally" ref={top}>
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
        <Item key={item.subject} item={item} rubric={rubric} grader={sitting.grader} mark={mark} />
      ) : (
        <p class="blank">
          {PILE_WORDS.find(({ pile }) => pile === sitting.pile)?.empty} <a href={pageUrl(run)}>See the report</a>
        </p>
      )}
      {pooled && <FoundPages run={run} current={query} onChange={refresh} />}
      <details class="guidelines" open={guided} onToggle={({ currentTarget }) => setGuided(currentTarget.open)}>
        <summary>
          Guidelines <kbd>?</kbd>
        </summary>
        <p class="passage">{rubric.guidelines}</p>
      </details>
    </div>
  );
}
