import { answerFinder } from '../../engine/judging/contains.js';
import { wordsOf } from '../../engine/judging/words.js';
import type { ListMistakes } from './facts.js';
import { type Piece, type Statement, statementsOf } from './pieces.js';

/** Gives a test for whether this text holds a gold item. */
type Reader = (text: string) => (gold: string) => boolean;

/** Joined to the word after them, so that South Sudan does not pass for Sudan. */
const QUALIFIER = /\b((?:north|south|east|west)(?:ern)?|new|equatorial)[ -](?=\p{L})/giu;
const PROSE =
  /^(?:according|based|as|which|who|that|all|each|both|in|per|respectively|however|yes|sure|here|there|with|it|its|they|their|these|those|this|so|etc|among|from|of|for|since|because|where|when|while|together|therefore|overall|see|i)\b(?![ -]\p{Lu})/u;
const ADDS = /\b(?:also|too|as well|additionally)\b/i;
const SHORT_WORDS = 4;

const joined = (text: string): string => text.replace(QUALIFIER, '$1');
const isName = (text: string): boolean => /[\p{Lu}\p{Lo}\p{N}]/u.test(text.replace(/^(?:The|An?|Also|And)\b/, ''));

/** For each piece, the gold spellings that it is a part of. A spelling may run over several, as Trinidad and Tobago does. */
function claimsOn({ text, pieces }: Statement, longestFirst: string[], read: Reader): string[][] {
  const claims = pieces.map((): string[] => []);
  for (const gold of longestFirst.filter(read(joined(text)))) {
    const widest = gold.split(/[,;:/、，和]| /).length;
    const isIn = (from: number, to: number): boolean =>
      from < to && read(joined(text.slice(pieces[from]?.start, pieces[to - 1]?.end)))(gold);
    for (let from = 0; from < pieces.length; from++) {
      let to = from + 1;
      const last = Math.min(pieces.length, from + widest);
      while (to <= last && !isIn(from, to)) to++;
      if (to > last || isIn(from + 1, to)) continue;
      const own = claims.slice(from, to);
      // Guinea-Bissau, where that is an item too, does not also give Guinea.
      if (!own.flat().some((other) => other.length > gold.length && answerFinder([gold])(other)))
        for (const claim of own) claim.push(gold);
    }
  }
  return claims;
}

/**
 * Finds the gold items in an answer, and the wrong ones that stand in a list with them. It cannot see a paraphrase, nor
 * a wrong item in a sentence of its own, unless that says "also".
 */
export function mistakesByRules(question: string, items: string[][], answer: string, read: Reader): ListMistakes {
  const spellings = items
    .flat()
    .map(joined)
    .sort((a, b) => b.length - a.length);
  const statements = statementsOf(answer, items.flat()).map((it) => ({ ...it, claims: claimsOn(it, spellings, read) }));
  const right = statements.filter(({ claims }) => claims.flat().length > 0);

  const asked = new Set(wordsOf(question));
  const rightPieces = right.flatMap(({ pieces, claims }) => pieces.filter((_, place) => claims[place]?.length));
  // Where the right items are written as names, words in lower case beside them are prose.
  const areNames = items.every((item) => item.some(isName)) && rightPieces.every(({ text }) => isName(text));
  const isItem = ({ text }: Piece): boolean =>
    !PROSE.test(text.replace(/^./, (letter) => letter.toLowerCase())) &&
    (!areNames || isName(text)) &&
    wordsOf(text).some((word) => !asked.has(word));
  const isShort = ({ text }: Statement): boolean => wordsOf(text).length <= SHORT_WORDS && !/[:：]$|^#/.test(text);

  const extra = statements.flatMap((statement, at): Piece[] => {
    const { text, listed, pieces, claims } = statement;
    const clauses = new Set(pieces.filter((_, place) => claims[place]?.length).map(({ clause }) => clause));
    if (clauses.size > 0)
      return pieces.filter((piece, place) => clauses.has(piece.clause) && !claims[place]?.length && isItem(piece));
    if (right.length === 0 && at === 0)
      return pieces.filter((piece) => piece.clause === pieces.at(-1)?.clause && isItem(piece));
    // Bullets under an answer in prose explain it, and list nothing.
    const inList = listed && (right.length === 0 || right.some((other) => other.listed));
    const putForward =
      inList || ADDS.test(text) || (isShort(statement) && right.some((it) => isShort(it) && it.pieces.length === 1));
    return putForward ? pieces.filter(isItem).slice(0, 1) : [];
  });
  const found = new Set(right.flatMap(({ claims }) => claims.flat()));
  return {
    missing: items.filter((item) => !item.some((gold) => found.has(joined(gold)))).map(([name = '']) => name),
    extra: extra.map(({ text }) => text),
  };
}
