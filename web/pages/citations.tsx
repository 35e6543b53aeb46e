import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { count, shorten } from '../../src/core/words.js';
import type { CitationCheck } from '../../src/features/research/facts.js';
import { Provider } from '../../src/render/html/provider.js';
import type { QueryReply } from '../../src/server/routes/queries.js';
import { apiUrl, backUrl, go, type Place, pageUrl } from '../address.js';
import { useLoading } from '../api.js';
import { Evidence, PageLine } from '../citations/evidence.js';
import { asLabelled } from '../citations/labelled.js';
import { MarkedText } from '../citations/marked-text.js';
import { ClaimCounts } from '../citations/summary.js';
import { useKeys, useTitle } from '../hooks.js';
import { Loaded } from '../parts/states.js';

function Reader({ run, parameters, check }: Place & { check: CitationCheck }): VNode {
  const claims = check.claims ?? [];
  const chosen = Math.max(0, Math.min(claims.length, Math.floor(Number(parameters.claim)) || 1) - 1);
  const claim = claims[chosen];
  const hrefOf = (index: number): string => pageUrl(run, 'citations', { ...parameters, claim: index + 1 });
  const choose = (index: number) => () => claims[index] && go(hrefOf(index), { replace: true });
  useKeys({ j: choose(chosen + 1), k: choose(chosen - 1) });
  useEffect(() => {
    if (parameters.claim) document.querySelector('.claim[aria-current=true]')?.scrollIntoView({ block: 'nearest' });
  }, [chosen]);

  return (
    <>
      {check.cutOff && <p class="notice">This report ends early: {check.cutOff}</p>}
      {check.citedAsWhole && (
        <p class="notice">No citation has a place in the text, so each claim was checked against all the pages.</p>
      )}
      <ClaimCounts claims={check.claims} />
      <div class="reader">
        <MarkedText check={check} chosen={chosen} hrefOf={hrefOf} />
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must take the focus */}
        <section class="evidence" aria-label="Evidence" aria-live="polite" tabIndex={0} key={chosen}>
          {claim ? (
            <>
              <h2 class="eyebrow">
                Claim {chosen + 1} of {claims.length} · <kbd>j</kbd> next, <kbd>k</kbd> previous
              </h2>
              <Evidence claim={claim} pages={check.pages} />
            </>
          ) : (
            <p class="note">
              {check.claims ? 'No claim was found in this text.' : 'With no judge, only the links were checked.'}
            </p>
          )}
        </section>
      </div>
      <section class="part">
        <h2>{count(check.pages.length, 'cited page')}</h2>
        {check.pages.map((page, index) => (
          <PageLine key={index} page={page} index={index} />
        ))}
        {check.consulted.length > 0 && (
          <p class="note">
            {count(check.consulted.length, 'further source was', 'further sources were')} consulted and not cited.
          </p>
        )}
      </section>
    </>
  );
}

/** A provider's text with each claim marked, beside the evidence for the chosen one. */
export function CitationsPage(place: Place): VNode {
  const { run, parameters } = place;
  const { id, pass, provider, back } = parameters;
  useTitle('Claims and evidence');
  return (
    <Loaded from={useLoading<QueryReply>(apiUrl(run, 'query', { id, pass }))}>
      {({ query, trials, labels }) => {
        const check = trials.find((trial) => trial.provider === provider)?.detail.citations;
        return (
          <>
            <div class="row title">
              <a href={backUrl(place, { id, pass })}>← Query {id}</a>
            </div>
            <h1 dir="auto">{shorten(query.query, 200)}</h1>
            <nav class="tabs piles" aria-label="Providers">
              {trials.map(({ provider: name }) => (
                <a
                  key={name}
                  href={pageUrl(run, 'citations', { id, pass, provider: name, back })}
                  aria-current={name === provider ? 'page' : undefined}
                >
                  <Provider name={name} />
                </a>
              ))}
            </nav>
            {check ? (
              <Reader {...place} check={asLabelled(check, labels)} />
            ) : (
              <p class="blank">This provider has no checked text for this query.</p>
            )}
          </>
        );
      }}
    </Loaded>
  );
}
