import type { VNode } from 'preact';
import type { PastMark } from '../../src/features/review/labels.js';
import { formatMoment } from '../../src/render/document.js';
import { spaced } from '../parts/result.js';

/** Grades on one item, oldest first. A correction shows where it differs from the text before it. */
export function Marks({ marks }: { marks: (Omit<PastMark, 'at' | 'settles'> & Partial<PastMark>)[] }): VNode {
  return (
    <ul class="list marks">
      {marks.map(({ grader, value, flags, text, at }, index) => (
        <li key={index}>
          {grader}: <strong>{spaced(value)}</strong>
          {Object.entries(flags).map(([name, set]) => set !== 'unset' && `, ${spaced(name)} ${set}`)}
          {at !== undefined && <small> {formatMoment(new Date(at).toISOString())} UTC</small>}
          {text && text !== marks[index - 1]?.text && (
            <details>
              <summary>Corrected by {grader}</summary>
              <p class="passage">{text}</p>
            </details>
          )}
        </li>
      ))}
    </ul>
  );
}
