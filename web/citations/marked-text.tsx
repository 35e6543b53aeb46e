import type { ComponentChildren, VNode } from 'preact';
import type { CitationCheck } from '../../src/features/research/facts.js';
import { lookOf } from './labelled.js';

const LINK = /^\[([^\]]*)\]\(.*\)$/s;

/** A stretch of the text as written, except that each citation gives way to the number of its page. */
function stretch({ text, marks }: CitationCheck, from: number, to: number): ComponentChildren[] {
  const parts: ComponentChildren[] = [];
  let at = from;
  const inside = marks.filter(({ end }) => end > from && end <= to).sort((a, b) => a.end - b.end);
  for (const { start, end, page, label, covers } of inside) {
    const replaced = !covers && start >= at;
    parts.push(text.slice(at, replaced ? start : end));
    if (replaced && label === undefined) parts.push(text.slice(start, end).replace(LINK, '$1'));
    parts.push(<sup>{page === null ? `[${label ?? ''} points nowhere]` : `[${page + 1}]`}</sup>);
    at = end;
  }
  return [...parts, text.slice(at, to)];
}

interface MarkedTextProps {
  check: CitationCheck;
  /** An index into the claims. */
  chosen: number;
  hrefOf(claim: number): string;
}

export function MarkedText({ check, chosen, hrefOf }: MarkedTextProps): VNode {
  const claims = check.claims ?? [];
  return (
    <article class="marked-text" dir="auto">
      {claims.map((claim, index) => {
        const { sign, tone, words } = lookOf(claim);
        return [
          stretch(check, claims[index - 1]?.end ?? 0, claim.start),
          <a key={index} class={`claim ${tone}`} href={hrefOf(index)} aria-current={index === chosen} data-stay>
            <b role="img" aria-label={words}>
              {sign}
            </b>
            {stretch(check, claim.start, claim.end)}
          </a>,
        ];
      })}
      {stretch(check, claims.at(-1)?.end ?? 0, check.text.length)}
    </article>
  );
}
