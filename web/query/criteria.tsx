import type { VNode } from 'preact';
import type { Query } from '../../src/core/query.js';
import { labelOf } from '../../src/report/catalog.js';
import { Passage } from './passage.js';

const SHOWN_ELSEWHERE = ['id', 'query', 'type', 'scoring_card'];

function wordsFor(value: unknown): string {
  if (Array.isArray(value)) return value.map(wordsFor).join(' · ');
  return value === true ? 'yes' : typeof value === 'object' ? JSON.stringify(value) : String(value);
}

/** What a correct outcome looks like, and the row's other fields. `card` is the one that the judge was given. */
export function Criteria({ query, card }: { query: Query; card: string | undefined }): VNode {
  const fields = Object.entries(query).filter(([name, value]) => !SHOWN_ELSEWHERE.includes(name) && value !== false);
  const scoringCard = card ?? query.scoring_card;
  return (
    <>
      <dl class="criteria">
        {fields.map(([name, value]) => (
          <div key={name}>
            <dt>{labelOf(name)}</dt>
            <dd>
              <Passage text={wordsFor(value)} />
            </dd>
          </div>
        ))}
      </dl>
      {scoringCard && (
        <details class="card" open>
          <summary>Scoring card</summary>
          <div>
            {wordsFor(scoringCard)
              .split(/\n\s*\n/)
              .map((section, index) => (
                <p key={index} class="passage">
                  {section}
                </p>
              ))}
          </div>
        </details>
      )}
    </>
  );
}
