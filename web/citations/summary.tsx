import type { VNode } from 'preact';
import { groupBy } from '../../src/core/collections.js';
import type { TrialKey } from '../../src/core/trial.js';
import { count } from '../../src/core/words.js';
import type { CitationCheck } from '../../src/features/research/facts.js';
import { hereAsBack, pageUrl } from '../address.js';
import { ALL_LOOKS, lookOf, toneOf } from './labelled.js';

export function ClaimCounts({ claims }: Pick<CitationCheck, 'claims'>): VNode {
  const byLook = groupBy(claims ?? [], lookOf);
  return (
    <p class="tags">
      {ALL_LOOKS.filter((look) => byLook.has(look)).map((look) => (
        <span key={look.words} class={`tag ${look.tone}`}>
          {look.sign} {look.words}: {byLook.get(look)?.length}
        </span>
      ))}
    </p>
  );
}

interface SummaryProps {
  run: string;
  pass: number;
  trial: TrialKey;
  check: CitationCheck;
}

export function CitationSummary({ run, pass, trial, check: { claims, pages } }: SummaryProps): VNode {
  return (
    <>
      {claims && <h3>{count(claims.length, 'claim')}</h3>}
      {claims && <ClaimCounts claims={claims} />}
      <h3>{count(pages.length, 'cited page')}</h3>
      <p class="tags">
        {[...groupBy(pages, ({ status }) => status)].map(([status, own]) => (
          <span key={status} class={`tag ${toneOf(status)}`}>
            {status}: {own.length}
          </span>
        ))}
      </p>
      <p>
        <a href={pageUrl(run, 'citations', { id: trial.queryId, provider: trial.provider, pass, ...hereAsBack() })}>
          Read it beside its evidence
        </a>
      </p>
    </>
  );
}
