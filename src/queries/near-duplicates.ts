import { distance } from 'fastest-levenshtein';
import { memo } from '../core/collections.js';
import type { Query } from '../core/query.js';
import { fold, UNSPACED } from '../core/scripts.js';
import { seededRandom } from '../stats/random.js';

const WORDS = new RegExp(`[${UNSPACED}]|(?:(?![${UNSPACED}])[\\p{L}\\p{N}\\p{M}])+[+#]*`, 'gu');
const FILLERS = new Set('a an the of is are was were s do does did please what which in for to me tell'.split(' '));
const CHANGES_MEANING = /\d|^(not?|never|without|except|t|[ivx]+)$/;
/** Past this many rows, only queries with the very same words are paired. */
const MOST_FOR_TYPOS = 50_000;
const LOOK_BACK = 20;

function wordsOf(text: string): string[] {
  const words = fold(text).match(WORDS) ?? [text];
  // A last letter is a name, as in "vitamin A".
  const telling = words.filter((word, at) => !FILLERS.has(word) || (word.length === 1 && at === words.length - 1));
  return (telling.length > 0 ? telling : words).map((word) => word.replace(/(?<=[a-z]{3})s$/, ''));
}

const isTypo = (a: string, b: string): boolean =>
  Math.min(a.length, b.length) > 4 &&
  !CHANGES_MEANING.test(a + b) &&
  (distance(a, b) === 1 || (distance(a, b) === 2 && [...a].sort().join() === [...b].sort().join()));

/**
 * Pairs that differ only in case, punctuation, word order, filler words, one typo, or one extra word among many.
 * One template filled with two names is not such a pair. A query's words are summed as random numbers, so that
 * leaving one out is a subtraction and the work stays linear.
 */
export function nearDuplicates(queries: Query[]): [Query, Query][] {
  const random = seededRandom(1);
  const numbers = new Map<string, number>();
  const numberOf = (word: string): number =>
    memo(numbers, word, () => Math.floor(random() * 2 ** 23) * 2 ** 23 + Math.floor(random() * 2 ** 23));
  const rows = queries.map((query) => {
    const words = wordsOf(query.query);
    return { query, words, sum: words.reduce((sum, word) => sum + numberOf(word), 0) };
  });
  const whole = new Map(rows.toReversed().map(({ sum, query }) => [sum, query]));
  const lacking = new Map<number, { word: string; query: Query }[]>();

  function twinOf({ query, words, sum }: (typeof rows)[number]): Query | undefined {
    if (whole.get(sum) !== query) return whole.get(sum);
    if (queries.length > MOST_FOR_TYPOS || words.length < 3 || words.length > 60) return undefined;
    for (const word of words.filter((it) => !CHANGES_MEANING.test(it))) {
      const rest = sum - numberOf(word);
      if (words.length > 4 && whole.has(rest)) return whole.get(rest);
      const others = memo(lacking, rest, () => []);
      const typo = others.slice(-LOOK_BACK).find((other) => isTypo(other.word, word));
      if (typo) return typo.query;
      others.push({ word, query });
    }
    return undefined;
  }

  return rows.flatMap((row): [Query, Query][] => {
    const twin = twinOf(row);
    return twin ? [[twin, row.query]] : [];
  });
}
