import type { VNode } from 'preact';
import type { Trial } from '../../src/core/trial.js';

const ENDINGS = { win: 'Preferred to', tie: 'Tied with', loss: 'Lost to' };

/** How each of the trial's comparisons ended, with the judge's reason for each order. */
export function Compared({ trial, labels }: { trial: Trial; labels: Record<string, string> }): VNode {
  return (
    <>
      {trial.facts.duels?.map(({ rival, result, judged }, at) => (
        <p key={rival} class="reasoning">
          <strong>
            {result ? ENDINGS[result] : 'Undecided against'} {rival}
            {judged && labels[judged.subject] && ", by people's word"}.
          </strong>{' '}
          {trial.detail.duelReasons?.[at]?.join(' ')}
        </p>
      ))}
    </>
  );
}
