import type { VNode } from 'preact';
import type { Trial } from '../../src/core/trial.js';
import { spaced } from '../parts/result.js';

const plain = (label: string | null): string => (label === null ? 'no grade' : spaced(label.toLowerCase()));

/** What the judge, or each of a panel, made of the answer, and any person who overruled it. */
export function Judgment({
  trial: { facts, detail },
  labels,
}: {
  trial: Trial;
  labels: Record<string, string>;
}): VNode | null {
  const judged = facts.judged?.find(({ kind }) => kind === 'answer' || kind === 'level');
  if (!judged) return null;
  const human = labels[judged.subject];
  return (
    <>
      {human && (
        <p class="reasoning">
          <strong>People: {plain(human)}.</strong> This is the grade that counts.
        </p>
      )}
      {judged.label !== null && (
        <p class="reasoning">
          <strong>Judge: {plain(judged.label)}.</strong> {detail.levelReason ?? detail.answerReason}
          {judged.votes && ` The panel voted: ${judged.votes.map(plain).join(', ')}.`}
        </p>
      )}
      {detail.checks && detail.checks.length > 0 && (
        <details>
          <summary>The card's questions, as the judge answered them</summary>
          <ul class="checks">
            {detail.checks.map(({ question, met }, index) => (
              <li key={index}>
                <span class="tag">{met ? 'yes' : 'no'}</span> {question}
              </li>
            ))}
          </ul>
        </details>
      )}
    </>
  );
}
