import { fold, UNSPACED } from '../../core/scripts.js';
import { splitPassages } from '../../pages/passages.js';
import type { Passage } from './facts.js';

/** A source's text, made ready to be searched for many claims. */
export interface Evidence {
  page: number;
  passages: { text: string; folded: string }[];
}

const PASSAGE_CHARACTERS = 1000;
const PASSAGES = 6;
/** A claim with more sources than PASSAGES still gets the best passage of each, up to this many. */
const MOST_SOURCES = 10;
const STEM = 6;
const TERM = new RegExp(`([${UNSPACED}]+)|\\d+(?:[.,]\\d+)*|(?:(?![${UNSPACED}])[\\p{L}\\p{M}]){3,}`, 'gu');

const searchable = (text: string): string => fold(text).replace(/(?<=\d),(?=\d{3})/g, '');

export function evidenceOf(page: number, text: string): Evidence {
  const passages = splitPassages(text, PASSAGE_CHARACTERS).filter(Boolean);
  return { page, passages: passages.map((passage) => ({ text: passage, folded: searchable(passage) })) };
}

/** Whole numbers, the starts of words, and pairs of characters where a script has no spaces. */
function termsOf(text: string): Set<string> {
  return new Set(
    [...searchable(text).matchAll(TERM)].flatMap(([term, unspaced]) => {
      if (unspaced) return [...unspaced].slice(1).map((_, at) => unspaced.slice(at, at + 2));
      return /^\d/.test(term) ? term : term.slice(0, STEM);
    }),
  );
}

/** The passages that share most of a claim's rare words, wherever in their pages they stand, in reading order. */
export function relevantPassages(claim: string, context: string, sources: readonly Evidence[]): Passage[] {
  const all = sources.flatMap(({ page, passages }) => passages.map((passage) => ({ ...passage, page, score: 0 })));
  const own = termsOf(claim);
  for (const term of new Set([...own, ...termsOf(context)])) {
    const holders = all.filter(({ folded }) => folded.includes(term));
    const rarity = Math.log(1 + (all.length - holders.length + 0.5) / (holders.length + 0.5));
    for (const passage of holders) passage.score += own.has(term) ? rarity : rarity / 5;
  }
  const ranked = all.toSorted((a, b) => b.score - a.score);
  const bestOfEach =
    sources.length > MOST_SOURCES ? [] : sources.flatMap(({ page }) => ranked.find((it) => it.page === page) ?? []);
  const chosen = new Set(bestOfEach);
  const most = Math.max(PASSAGES, Math.min(MOST_SOURCES, sources.length));
  for (const passage of ranked) if (chosen.size < most) chosen.add(passage);
  return all.filter((passage) => chosen.has(passage)).map(({ page, text }) => ({ page, text }));
}
