import { sum } from '../../stats/describe.js';
import { type Memo, MOST_DETAIL } from './memo.js';

// The page has no script to measure itself, so its height is worked out here. The lengths follow styles/memo.css.

/** In points: what A4 and Letter both leave inside the margins. */
const SHEET = { width: 520, height: 705 };
const TYPE_SIZES = [10, 9.5, 9, 8.5, 8, 7.5];
/** Only for a memo that is too long even with the least detail. */
const SMALL_SIZES = [7, 6.5, 6, 5.5];
const LINE = 1.35;

/** In ems, in a typeface as wide as Verdana. */
function widthOf(text: string): number {
  const letter = (it: string): number =>
    /[\u0500-\u1fff\u2030-\u{10ffff}MWm@%—…]/u.test(it)
      ? 1.05
      : /[\p{Lu}w\u0370-\u04ff]/u.test(it)
        ? 0.78
        : /[ fijlrt.,:;()'-]/.test(it)
          ? 0.36
          : 0.64;
  return sum([...text].map(letter));
}

/** A word that does not fit goes to the next line whole, unless it is longer than a line. */
function linesOf(text: string, width: number): number {
  let [lines, used] = [1, 0];
  for (const word of text.split(' ').map(widthOf)) {
    if (used > 0 && used + word > width) [lines, used] = [lines + 1, 0];
    lines += Math.floor(word / width);
    used += (word % width) + widthOf(' ');
  }
  return lines;
}

/** In ems, on a page that is `width` ems wide. */
function heightOf({ title, why, rows, caption, before, after, sides, examples, footer }: Memo, width: number): number {
  const text = (words: string, room: number, size = 1): number => linesOf(words, room / size) * size * LINE;
  // Bold letters are wider.
  const bold = 0.87;
  const row = (cells: string[]): number =>
    0.6 + Math.max(...cells.map((cell) => text(cell, (width / 3 - 1) * 0.95, 0.92)));
  const bands = new Set(rows.map(({ band }) => band)).size;
  return sum([
    3.5,
    text(title, width * bold, title.length > 60 ? 1.4 : 2),
    1.5 + text(why, width, 1.1),
    4 + (bands > 1 ? 1.9 * bands : 0),
    ...rows.map(({ label }) => 0.6 + text(`${label} today pick`, width * 0.4 - 3)),
    1.2 + text(caption, width, 0.88),
    ...[...before, ...after].map(
      ({ title: heading, paragraphs }) =>
        1.1 + Math.max(text(heading, 8.5 * bold), sum(paragraphs.map((it) => text(it, width - 9.5)))),
    ),
    examples.length > 0 ? 2.5 + row(sides) : 0,
    ...examples.map(({ query, sides: own }) => row([query, ...own.map(({ outcome, gave }) => `${outcome}. ${gave}`)])),
    0.7 + text(footer, width, 0.88),
  ]);
}

/** The most detail that fits one sheet, in the largest type that holds it. */
export function fitted(draft: (detail: number) => Memo, detail = MOST_DETAIL): { memo: Memo; points: number } {
  const memo = draft(detail);
  const sizes = detail > 1 ? TYPE_SIZES : [...TYPE_SIZES, ...SMALL_SIZES];
  const points = sizes.find((size) => size * heightOf(memo, SHEET.width / size) <= SHEET.height);
  if (points) return { memo, points };
  return detail > 1 ? fitted(draft, detail - 1) : { memo, points: 5 };
}
