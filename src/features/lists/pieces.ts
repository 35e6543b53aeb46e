/** A stretch of a statement between two separators. */
export interface Piece {
  text: string;
  start: number;
  end: number;
  /** Pieces of one clause are items of one enumeration. */
  clause: number;
}

/** A sentence, or one line of a list or a table. */
export interface Statement {
  text: string;
  /** It is a line of a list or a table, so it puts an item forward whatever it says. */
  listed: boolean;
  pieces: Piece[];
}

const SOURCES = /^[ #*_]{0,8}(?:sources?|references?|citations?)[ *_]{0,8}(?::|$)[\s\S]*/im;
const MARKUP = /\[\^?\d{1,2}(?:[,–-] ?\d{1,2})*\^?\]|\*\*|__|`|\]\(\s*\)?/g;
const TABLE_HEAD = /^ *\|.*\n *\|[ :|-]+$/gm;
const BULLET = /^(?:[-*•+]|\d{1,3}[.)]) +|^\|/;
/** A full stop after an initial or a short abbreviation ends no sentence. */
const SENTENCE_END =
  /(?<=(?<!\b\p{Lu}\p{Ll}?|\b(?:Mrs|Prof|Rev|Gen|Col|Capt|Cdr|Sgt|Sen|Gov))[.!?])\s+(?=\p{Lu})|(?<=[。！？])/u;
const RULED_OUT =
  /\b(?:(?:but|and) not|except|excluding|rather than)\b.*|, not .*|^(?:None of|Neither) (?:the )?[A-Z].*|(?:^|[,;])[^,;]{0,200}\b(?:is|are|was|were)(?: not|n['’]t)\b.*/;

/** An aside, 1,000 and May 4, 2020 part nothing. */
const WHOLE = String.raw`\([^()]*\)|\d,\d{3}(?!\d)|\p{Ll}\.? \d\d?, \d{4}|, (?:Jr|Sr|Inc|Ltd)\b`;
/** What parts a list from the words before or after it. */
const CLAUSE_END =
  ': |：| [–—-] |—| (?:is|are|was|were|include[sd]?|including|comprises?|consists? of|namely) |分别是|包括|是';
const ITEM_END = String.raw`[,;|、，；]| (?:and|or|[&/•·+]|as well as|plus|und|et|y) |和|以及|(?<=\p{Ll}{3})/(?=\p{Lu})`;
const MARKS = new RegExp(`(?<whole>${WHOLE})|(?<clause>${CLAUSE_END})|${ITEM_END}`, 'gu');

/** A statement with more has long lost all precision. */
const MOST_PIECES = 1000;

function piecesOf(text: string, isRow: boolean): Piece[] {
  const pieces: Piece[] = [];
  let [start, clause] = [0, 0];
  const cutAt = (end: number): void => {
    const piece = text.slice(start, end).replace(/^[\s["“]+|(?<![\s.。!"”\]])[\s.。!"”\]]+$/g, '');
    if (piece) pieces.push({ text: piece, start, end, clause });
  };
  for (const { 0: mark, index, groups } of text.matchAll(MARKS)) {
    if (groups?.whole) continue;
    cutAt(index);
    start = index + mark.length;
    if (groups?.clause || (isRow && mark === '|')) clause++;
  }
  cutAt(text.length);
  return pieces.slice(0, MOST_PIECES);
}

/** An answer taken apart, without its markup, its sources and what it rules out. One of the `gold` titles rules out nothing. */
export function statementsOf(answer: string, gold: string[]): Statement[] {
  const titles = gold.filter((title) => /^(?:None of|Neither) /.test(title));
  const plain = answer.replace(SOURCES, '').replace(MARKUP, '').replace(TABLE_HEAD, '');
  return plain.split('\n').flatMap((given) => {
    const line = given.trim();
    return line
      .replace(BULLET, '')
      .split(SENTENCE_END)
      .map((sentence, at) => {
        const text = sentence.replace(RULED_OUT, (out) => (titles.some((title) => out.startsWith(title)) ? out : ''));
        return { text, listed: at === 0 && BULLET.test(line), pieces: piecesOf(text, line.startsWith('|')) };
      })
      .filter(({ pieces }) => pieces.length > 0);
  });
}
