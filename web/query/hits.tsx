import type { VNode } from 'preact';
import type { Trial } from '../../src/core/trial.js';
import type { GradedHit } from '../../src/features/grades/facts.js';
import { Outside } from '../parts/outside.js';
import { Passage } from './passage.js';

function Grade({ grade, by, source, stale }: GradedHit): VNode {
  return (
    <>
      <span class={grade === 3 ? 'tag good' : 'tag'}>
        {grade === null ? 'unjudged' : `grade ${grade}${by ? `, by ${by === 'person' ? 'a person' : by}` : ''}`}
      </span>
      {stale && <span class="tag middling">stale</span>}
      {source && source !== 'acceptable' && <span class="tag middling">{source} source</span>}
    </>
  );
}

export function Hits({ trial: { facts, detail }, holds }: { trial: Trial; holds: (text: string) => boolean }): VNode {
  return (
    <ol class="hits">
      {detail.hits.map(({ url, title, text, date }, index) => {
        const graded = facts.grading?.hits[index];
        const { reason, published = detail.published?.[index]?.date } = detail.gradeNotes?.[index] ?? {};
        const dated = published ? `published ${published}` : date && `provider says ${date.slice(0, 10)}`;
        const answering = graded?.by === 'person' ? graded.statesAnswer : detail.answerRank === index + 1;
        return (
          <li key={index} class={answering && !holds(text) && !holds(title) ? 'answering' : undefined}>
            <h4 dir="auto">
              <Outside url={url}>
                {holds(title) && !holds(text) ? <mark>{title}</mark> : title || url || 'No title'}
              </Outside>
            </h4>
            <small class="url source" title={url}>
              {[dated, url.replace(/^https?:\/\//, '')].filter(Boolean).join(' · ')}
            </small>
            {answering && <span class="tag good">✓ holds the answer</span>}
            {facts.leaks?.some(({ rank }) => rank === index + 1) && (
              <span class="tag middling">may copy the answer key</span>
            )}
            {graded && <Grade {...graded} />}
            <Passage text={text} holds={holds} />
            {reason && graded?.by === 'model' && <p class="reasoning">Judge: {reason}</p>}
          </li>
        );
      })}
    </ol>
  );
}
