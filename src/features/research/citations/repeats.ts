// Saying a thing twice must not raise a share of claims.
import { claimWords } from '../../../core/research.js';
import type { Claim } from '../facts.js';

/** The first item with each key, and all that have none. */
function firstOfEach<T>(items: T[], keyOf: (item: T) => string | false): T[] {
  const seen = new Set<string>();
  return items.filter((item) => {
    const key = keyOf(item);
    return key === false || seen.size < seen.add(key).size;
  });
}

/** The same sentence with the same sources is one claim. */
export function distinctClaims(claims: Claim[]): Claim[] {
  return firstOfEach(claims, (claim) => [claimWords(claim.text), claim.cited, claim.pages.toSorted()].join('\n'));
}

/** A sentence that one source supports earns nothing more when it is said again with another. */
export function supportedOnce<T extends { claim: Claim }>(checked: T[]): T[] {
  return firstOfEach(checked, ({ claim }) => claim.verdict === 'supported' && claimWords(claim.text));
}
