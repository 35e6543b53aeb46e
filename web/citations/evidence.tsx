import type { VNode } from 'preact';
import type { CitedPage, Claim } from '../../src/features/research/facts.js';
import { Outside } from '../parts/outside.js';
import { Passage } from '../query/passage.js';
import { lookOf, toneOf } from './labelled.js';

export function PageLine({ page, index }: { page: CitedPage; index: number }): VNode {
  const { url, title, finalUrl, status, reason, domain } = page;
  return (
    <div class="cited">
      [{index + 1}] <Outside url={url}>{title || domain || url}</Outside>{' '}
      <span class={`tag ${toneOf(status)}`}>{status}</span>
      <small class="url">
        {url}
        {finalUrl && finalUrl !== url && ` → ${finalUrl}`}
      </small>
      {status !== 'live' && <small>{reason}</small>}
    </div>
  );
}

/** A claim's verdict, with the quotation that was found and what the judge read of each page. */
export function Evidence({ claim, pages }: { claim: Claim; pages: CitedPage[] }): VNode {
  const { sign, tone, words } = lookOf(claim);
  return (
    <>
      <p>
        <span class={`tag ${tone}`}>
          {sign} {words}
        </span>
      </p>
      <p dir="auto">
        <strong>{claim.text}</strong>
      </p>
      {claim.reason && <p class="reasoning">{claim.reason}</p>}
      {claim.cited && claim.pages.length === 0 && <p class="note">Its markers point to no source.</p>}
      {pages.map(
        (page, index) =>
          claim.pages.includes(index) && (
            <div key={index}>
              <PageLine page={page} index={index} />
              {claim.quote?.page === index && (
                <p class="passage" dir="auto">
                  “<mark>{claim.quote.text}</mark>”
                </p>
              )}
              {claim.passages?.some((passage) => passage.page === index) && (
                <details open={claim.quote === undefined}>
                  <summary>What the judge read</summary>
                  {claim.passages.map(({ page, text }) => page === index && <Passage key={text} text={text} />)}
                </details>
              )}
            </div>
          ),
      )}
    </>
  );
}
