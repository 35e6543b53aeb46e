import type { VNode } from 'preact';
import type { Query } from '../../src/core/query.js';
import { labelOf } from '../../src/report/catalog.js';
import { Passage } from './passage.js';

const SHOWN_ELSEWHERE = ['id', 'query', 'type'];

function wordsFor(value: unknown): string {
  if (Array.isArray(value)) return value.map(wordsFor).join(' · ');
  return value === true ? 'yes' : typeof value === 'object' ? JSON.stringify(value) : String(value);
}

/** What a correct outcome looks like, and the row's other fields. */
export function Criteria({ query }: { query: Query }): VNode {
  const fields = Object.entries(query).filter(([name, value]) => !SHOWN_ELSEWHERE.includes(name) && value !== false);
  return (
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
  );
}
