import { wordsOf } from '../../engine/judging/words.js';
import type { Passage } from './facts.js';

const FEWEST_TOKENS = 3;
const FOOTNOTE_MARK = /\[\p{N}{1,3}\]|[①-⒛⓪-⓿❶-➓]|(?<=\p{L}{3}[.,]?)[¹²³⁰⁴-⁹]+/gu;

const tokensOf = (text: string): string[] => wordsOf(text.replaceAll('&lt;', '<'));
const spaced = (tokens: string[]): string => ` ${tokens.join(' ')} `;

/**
 * The quotation with its page, if it stands in the passages. Case, spacing and punctuation may differ, the page's
 * footnote marks may be left out, and "…" may skip words within one page; every word and number must be there, in order.
 */
export function findQuote(quote: unknown, passages: readonly Passage[]): Passage | undefined {
  const text = [quote].flat().find((item) => typeof item === 'string');
  if (typeof text !== 'string') return undefined;
  const pieces = text
    .split(/\.{3}|…/)
    .map(tokensOf)
    .filter(({ length }) => length > 0);
  if (!pieces.some(({ length }) => length >= FEWEST_TOKENS)) return undefined;
  const standsIn = (shown: string): boolean => {
    const tokens = spaced(tokensOf(shown));
    let at = 0;
    return pieces.map(spaced).every((piece) => {
      const found = tokens.indexOf(piece, at);
      at = found + piece.length - 1;
      return found >= 0;
    });
  };
  const page = [...new Set(passages.map(({ page }) => page))].find((page) => {
    const shown = passages.flatMap((passage) => (passage.page === page ? passage.text : [])).join('\n');
    return standsIn(shown) || standsIn(shown.replace(FOOTNOTE_MARK, ' '));
  });
  return page === undefined ? undefined : { page, text: text.trim() };
}
