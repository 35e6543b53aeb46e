import type { Hit } from '../../core/hit.js';
import { pageKey } from '../../core/urls.js';

const PLAIN = '[^\\s<>"`[\\]，。（）]';
const START = `\\b[a-z][a-z\\d+]{1,15}://${PLAIN}+`;
/** These may be part of an address, or an aside or marker that follows it. */
const BRACKETED = '(?:（[^\\s（）]{0,100}）|\\[[^\\s[\\]]{0,100}\\])';
const ADDRESS_AND_MORE = new RegExp(`${START}(?=((?:${BRACKETED}${PLAIN}{0,300}){0,4}))`, 'gi');
/** Brackets are surely inside an address only where a path, a suffix or a parameter goes on after them. */
const ADDRESS = new RegExp(`${START}(?:${BRACKETED}(?=[/=]|[._&?#-]\\w)${PLAIN}+){0,4}`, 'gi');

/** An address as written in prose, and with the punctuation after it taken off one mark at a time. */
function readingsOf(written: string): string[] {
  const readings = [written];
  for (let rest = written; readings.length < 6 && /[.,;:!?)*_'’”]$/.test(rest); readings.push(rest))
    rest = rest.slice(0, -1);
  return readings;
}

/** The hits that an answer cites by address. An address that no hit had is made up, and counts for nothing. */
export function citedHits(answer: string, hits: readonly Hit[]): Hit[] {
  const known = new Set(hits.map(({ url }) => pageKey(url)));
  const cited = new Set<string | undefined>();
  for (const [start, more = ''] of answer.matchAll(ADDRESS_AND_MORE)) {
    const pieces = [start, ...more.split(/(?=[（[])|(?<=[）\]])/).filter(Boolean)];
    const longestFirst = pieces.flatMap((_, cut) => readingsOf(pieces.slice(0, pieces.length - cut).join('')));
    cited.add(longestFirst.map(pageKey).find((key) => known.has(key)));
  }
  return hits.filter(({ url }) => cited.has(pageKey(url)));
}

/** An answer without its links, whose paths often spell out names that the answer itself does not give. */
export function withoutAddresses(answer: string): string {
  return answer.replace(ADDRESS, ' ');
}
