import { memo } from '../../core/collections.js';
import type { Hit } from '../../core/hit.js';
import { digest } from '../../core/json.js';
import { pageKey } from '../../core/urls.js';
import { wordsOf } from './words.js';

const SENTENCE_END = /[.!?:]\s|\s[-–|]+\s|[—\n。]/;
const NAME_OR_NUMBER = /\p{Lu}[\p{L}\p{M}]*|\p{N}+(?:[.,]\p{N}+)*/gu;
/** Shorter texts are often alike by chance: a cookie notice, or a bare answer. */
const FEWEST_WORDS = 12;
const MOST_CHARACTERS = 12_000;
const SHINGLE = 3;
/** The share of the longer text's shingles that the other must have too. */
const RESEMBLANCE = 0.7;

/** The same for all hits from one page. */
export function pageOf({ url, id }: Pick<Hit, 'url' | 'id'>): string {
  if (url === '') return `doc:${id ?? ''}`;
  return /^(doc|corpus):/.test(url) ? url : pageKey(url);
}

function shinglesOf(words: string[]): string[] {
  return words.slice(SHINGLE - 1).map((_, at) => words.slice(at, at + SHINGLE).join(' '));
}

interface Print {
  text: string;
  words: Set<string>;
  shingles: Set<string>;
}

function printOf(whole: string): Print {
  const text = whole.slice(0, MOST_CHARACTERS);
  const words = wordsOf(text);
  return { text, words: new Set(words), shingles: new Set(words.length < FEWEST_WORDS ? [] : shinglesOf(words)) };
}

/** Whether a sentence that both texts share has a name or number that the other lacks. A dateline or credit is not shared. */
function addsFact(own: Print, other: Print): boolean {
  return own.text.split(SENTENCE_END).some((sentence) => {
    const facts = wordsOf(sentence.match(NAME_OR_NUMBER)?.join(' ') ?? '');
    if (facts.every((word) => other.words.has(word))) return false;
    return shinglesOf(wordsOf(sentence)).some((shingle) => other.shingles.has(shingle));
  });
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
      const theirs = prints.get(other) ?? own;
      const alike = common >= RESEMBLANCE * Math.max(theirs.shingles.size, own.shingles.size);
      // Where each has facts of its own, they are one template filled in twice.
      if (alike && !(addsFact(own, theirs) && addsFact(theirs, own))) yield [other, index];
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

/** A short name for a hit's page, which holds none of its text. */
export function pageHash(hit: Pick<Hit, 'url' | 'id'>): string {
  return digest(pageOf(hit), 8);
}
