import { toGregorian } from '../../core/dates/calendars.js';
import { monthNamed } from '../../core/dates/months.js';
import { fold } from '../../core/scripts.js';
import type { Clue } from './clue.js';

const YEAR = '(?<y>(?:19|20)\\d\\d)';
/** A date in folders of its own is the site's doing. One inside a name may be the subject's, or an id. */
const FORMS: [RegExp, number][] = [
  [new RegExp(`/${YEAR}/(?<m>\\d\\d?|[a-z]{3,9})/(?<d>\\d\\d?)(?=/|$)`, 'i'), 8],
  [new RegExp(`/${YEAR}[-_./]?(?<m>\\d\\d)[-_./]?(?<d>\\d\\d)(?=/)`), 6],
  [new RegExp(`/(?<d>\\d\\d)/(?<m>\\d\\d)/${YEAR}(?=/)`), 3],
  [new RegExp(`/${YEAR}[-_/](?<m>\\d\\d?)[-_](?<d>\\d\\d?)(?!\\d)`), 5],
  [new RegExp(`(?<!\\d)${YEAR}(?<s>[-_]?)(?<m>\\d\\d)\\k<s>(?<d>\\d\\d)(?!\\d)(?!(?<=/\\d{8})$)`), 4],
  [new RegExp(`(?<!\\d)${YEAR}(?<m>\\d\\d)(?<d>\\d\\d)`), 2],
  [new RegExp(`(?<!\\d)(?<d>\\d\\d)(?<s>[-_./])(?<m>\\d\\d)\\k<s>${YEAR}(?!\\d)`), 2],
];

const pathOf = (url: string): string => url.replace(/^(\w+:)?\/\/[^/]*|[?#].*$/gs, '').replace(/^\/web\/\d{14}\w*/, '');

export function addressClues(url: string): Clue[] {
  const path = pathOf(url);
  for (const [form, weight] of FORMS) {
    const match = path.match(form);
    const { y, m = '', d } = match?.groups ?? {};
    const date = match && toGregorian('gregory', Number(y), Number(m) || (monthNamed(m, 'en')?.month ?? 0), Number(d));
    if (date) return [{ date, source: 'url', evidence: match[0], weight }];
  }
  return [];
}

const wordsIn = (text: string): string[] => fold(text).match(/\p{L}{4,}|\d{4,}/gu) ?? [];

/** The day under which a page's preview image is filed, if its name shows that it was made for this page and not for the site. */
export function previewClue(document: Document, urls: string[]): Clue | undefined {
  const image = document.querySelector('meta[property="og:image"]')?.getAttribute('content') ?? '';
  const [clue] = addressClues(image);
  const name = pathOf(image).replace(/^.*\/|\.\w+$/g, '');
  if (!clue || clue.weight < 6 || /logo|default|icon|fallback|placeholder/i.test(name)) return undefined;
  const own = new Set(urls.flatMap((url) => wordsIn(pathOf(url))));
  return wordsIn(name).some((word) => own.has(word)) ? { ...clue, source: 'preview image' } : undefined;
}

/** YYYY-MM, where an address is filed under a month. */
export function addressMonth(url: string): string | undefined {
  const [, year, month] = pathOf(url).match(/\/((?:19|20)\d\d)[/-](0[1-9]|1[0-2])[/-]/) ?? [];
  return year && `${year}-${month}`;
}
