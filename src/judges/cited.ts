import type { Hit } from '../core/hit.js';
import { pageKey } from '../core/urls.js';

const ADDRESS = /\b[a-z][a-z\d+]{1,15}:\/\/[^\s<>"`[\]，。（）]+/gi;

/** An address as written in prose, and with the punctuation after it taken off one mark at a time. */
function readingsOf(written: string): string[] {
  const readings = [written];
  for (let rest = written; readings.length < 6 && /[.,;:!?)*_'’”]$/.test(rest); readings.push(rest))
    rest = rest.slice(0, -1);
  return readings;
}

/** The hits that an answer cites by address. An address that no hit had is made up, and counts for nothing. */
export function citedHits(answer: string, hits: readonly Hit[]): Hit[] {
  const cited = new Set((answer.match(ADDRESS) ?? []).flatMap(readingsOf).map(pageKey));
  return hits.filter(({ url }) => cited.has(pageKey(url)));
}

/** An answer without its links, whose paths often spell out names that the answer itself does not give. */
export function withoutAddresses(answer: string): string {
  return answer.replace(ADDRESS, ' ');
}
