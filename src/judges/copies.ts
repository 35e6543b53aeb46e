import { memo } from '../core/collections.js';
import type { Hit } from '../core/hit.js';
import { fold, UNSPACED } from '../core/scripts.js';
import { pageKey } from '../core/urls.js';

const TOKEN = new RegExp(`[${UNSPACED}]|\\p{N}+(?:[.,]\\p{N}+)*|(?:(?![${UNSPACED}])[\\p{L}\\p{M}])+`, 'gu');
/** Shorter texts are often alike by chance: a cookie notice, or a bare answer. */
const FEWEST_WORDS = 12;
const MOST_WORDS = 2000;
const SHINGLE = 3;
/** The share of the longer text's shingles that the other must have too. */
const RESEMBLANCE = 0.7;

/** Words and numbers, without case, accents or punctuation. In unspaced scripts each character is one. */
export function wordsOf(text: string): string[] {
  return fold(text).match(TOKEN) ?? [];
}

/** The same for all hits from one page. */
export function pageOf({ url, id }: Pick<Hit, 'url' | 'id'>): string {
  if (url === '') return `doc:${id ?? ''}`;
  return /^(doc|corpus):/.test(url) ? url : pageKey(url);
}

interface Print {
  shingles: Set<string>;
  numbers: Set<string>;
}

function printOf(text: string): Print {
  const words = wordsOf(text.slice(0, MOST_WORDS * 10)).slice(0, MOST_WORDS);
  const starts = words.length < FEWEST_WORDS ? [] : words.slice(SHINGLE - 1);
  return {
    shingles: new Set(starts.map((_, at) => words.slice(at, at + SHINGLE).join(' '))),
    numbers: new Set(words.filter((word) => /^\p{N}/u.test(word))),
  };
}

/** A dateline may add a number. Where each text has one that the other lacks, they are one template with other facts. */
function differInNumbers(a: Set<string>, b: Set<string>): boolean {
  return [...a].some((number) => !b.has(number)) && [...b].some((number) => !a.has(number));
}

export interface Candidate extends Pick<Hit, 'url' | 'id' | 'text'> {
  /** The qrels' document that it is. Two of those are never copies: the assessors graded each. */
  document?: string;
}

/** Pairs of texts that are nearly the same (Broder's shingling), found through an index of the shingles. */
function* nearPairs(items: readonly Candidate[]): Generator<[number, number]> {
  const firstWith = new Map<string, number>();
  const prints = new Map<number, Print>();
  const holders = new Map<string, number[]>();
  for (const [index, { text }] of items.entries()) {
    const same = memo(firstWith, text, () => index);
    const own = prints.get(same) ?? printOf(text);
    if (own.shingles.size === 0) continue;
    if (same !== index) {
      yield [same, index];
      continue;
    }
    prints.set(index, own);
    const shared = new Map<number, number>();
    for (const shingle of own.shingles) {
      const earlier = memo(holders, shingle, () => []);
      for (const other of earlier) shared.set(other, (shared.get(other) ?? 0) + 1);
      earlier.push(index);
    }
    for (const [other, common] of shared) {
      const { shingles, numbers } = prints.get(other) ?? own;
      const alike = common >= RESEMBLANCE * Math.max(shingles.size, own.shingles.size);
      if (alike && !differInNumbers(numbers, own.numbers)) yield [other, index];
    }
  }
}

/** Gives each item a number that it shares with its copies: the same page, or near-identical text. */
export function groupCopies(items: readonly Candidate[]): number[] {
  const parents = items.map((_, index) => index);
  const documents = items.map(({ document }) => document);
  const rootOf = (index: number): number => {
    let root = index;
    while (parents[root] !== root) root = parents[root] ?? root;
    return root;
  };
  const join = (a: number, b: number): void => {
    const [first, second] = [Math.min(rootOf(a), rootOf(b)), Math.max(rootOf(a), rootOf(b))];
    const [one, other] = [documents[first], documents[second]];
    if (one !== undefined && other !== undefined && one !== other) return;
    parents[second] = first;
    documents[first] = one ?? other;
  };
  const joinEqual = (keys: (string | undefined)[]): void => {
    const first = new Map<string, number>();
    for (const [index, key] of keys.entries()) {
      if (key !== undefined && !first.has(key)) first.set(key, index);
      else if (key !== undefined) join(first.get(key) ?? index, index);
    }
  };
  joinEqual([...documents]);
  joinEqual(items.map(pageOf));
  for (const [a, b] of nearPairs(items)) join(a, b);
  return items.map((_, index) => rootOf(index));
}
