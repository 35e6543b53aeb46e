import { memo } from '../collections.js';
import { fold } from '../scripts.js';
import { calendarOf, ERA_NAMES, eraYear, toGregorian } from './calendars.js';
import { monthNamed } from './months.js';

/** What is known of how a page writes its dates. */
export interface Habits {
  /** In lower case, such as `en-gb`; '' if unknown. */
  language: string;
  /** Whether 03/04 is the third of April; undefined if nothing tells. */
  dayFirst: boolean | undefined;
}

/** A date in a text. It has two readings where day and month cannot be told apart. */
export interface Written {
  readings: string[];
  start: number;
  end: number;
}

/** The zero of each script's digits. */
const ZEROS = [
  0x660, 0x6f0, 0x966, 0x9e6, 0xa66, 0xae6, 0xb66, 0xbe6, 0xc66, 0xce6, 0xd66, 0xe50, 0xed0, 0x1040, 0x17e0,
];

/** Text with ASCII digits, single spaces and no direction marks. */
export function normalise(text: string): string {
  return text
    .normalize('NFKC')
    .replace(/[\u200b\u200e\u200f\u061c\u202a-\u202e\u2066-\u2069]/g, '')
    .replace(/(?![0-9])\p{Nd}/gu, (digit) => {
      const code = digit.charCodeAt(0);
      const zero = ZEROS.find((first) => code >= first && code < first + 10);
      return zero === undefined ? digit : String(code - zero);
    })
    .replace(/\s+/g, ' ');
}

const GAP = '[\\s,،./|-]{0,4}';
const WORD = '\\p{L}[\\p{L}\\p{M}\\u200c]{0,15}';
const MONTH = `(?<name>${WORD}(?:(?:\\.| ?/ ?| )${WORD}){0,2}?)`;
const DAY = '(?<d>\\d\\d?)(?: ?(?:st|nd|rd|th|er|o|°)(?!\\p{L})|-?(?:го|е|ஆம்|শে|ই))?';
const YEAR = '(?<y>[12]\\d{3})(?!\\d)';
const CLOCK = '(?:\\d\\d?:\\d\\d(?::\\d\\d)? ?(?:[ap]m)?(?: [a-z]{3,4})?,? )?';
const START = '(?<![\\d:]|(?<!\\d:\\d)\\d[.,/-])';

/** A page of figures is not searched to its end. */
const MOST_MATCHES = 3000;

// These patterns are slow to compile, and most commands need none of them.
const compiled = new Map<string, RegExp>();
const patternOf = (form: string): RegExp => memo(compiled, form, () => new RegExp(form, 'giu'));

/** Earlier forms win where two overlap. */
const FORMS = [
  `(?<era>${ERA_NAMES})? ?(?<!\\d)(?<y>\\d{1,4}|元)\\s?[年년]\\s?(?<m>\\d\\d?)\\s?[月월]\\s?(?<d>\\d\\d?)\\s?[日일]?`,
  `(?<!\\d)${YEAR}(?<s>[-/.]) ?(?<m>\\d\\d?)\\k<s> ?(?<d>\\d\\d?)(?:(?<=\\d\\d)(?=\\d\\d:\\d\\d)|(?!\\d|\\.\\d{3}))`,
  `(?<!\\d)${YEAR} (?<m>\\d\\d) ?/ ?(?<d>\\d\\d)(?![\\d/])`,
  `${START}(?<a>\\d\\d?) ?(?<s>[-/.|]) ?(?<b>\\d\\d?) ?\\k<s> ?${YEAR}`,
  `${START}(?<d>\\d\\d?),? (?:tháng|thg|th) ?(?<m>\\d\\d?)(?:,| năm)? ${YEAR}`,
  `${START}${DAY}${GAP}(?:(?:de|of|di) |d['’])?${MONTH}${GAP}(?:(?:del?|พ\\.ศ\\.) ?)?${YEAR}`,
  `(?<![\\p{L}\\p{M}])(?<name>${WORD})${GAP}${DAY}(?![\\d:])${GAP}${CLOCK}(?:del? )?${YEAR}`,
  `(?<!\\d)${YEAR}(?: m\\.|\\. gada|e?ko| ж\\.| жылғы)?${GAP}(?:(?<name>${WORD})${GAP}(?<d>\\d\\d?)(?![\\d:]))`,
  `(?<!\\d)${YEAR}(?:\\. gada| ж\\.| жылғы)${GAP}(?<d>\\d\\d?)${GAP}(?<name>${WORD})`,
  `${START}(?<!\\p{L})(?<a>\\d\\d?)(?<s>[/.])(?<b>\\d\\d?)\\k<s>(?<yy>\\d\\d)(?![\\d]|[./]\\d)`,
  `${START}${DAY}[. -]{1,2}(?<name>${WORD}(?:\\.${WORD})?)\\.?[ -]['’]?(?<yy>\\d\\d)(?![\\d:.]| ?[ap]m)`,
];

const YEARLESS_FORMS = [
  '(?<![\\d年년] ?)(?<m>\\d\\d?)[月월] ?(?<d>\\d\\d?)[日일]',
  `${START}${DAY}[. ]{1,2}(?:de )?(?<name>${WORD})`,
  `(?<![\\p{L}\\p{M}])(?<name>${WORD})[. ]{1,2}${DAY}(?![\\d:])`,
];

/** The dates in a text that may lack their year, each with its one reading in a leap year. */
export function yearlessIn(text: string, habits: Habits): Written[] {
  return YEARLESS_FORMS.flatMap((form) => [...text.matchAll(patternOf(form))]).flatMap(
    ({ 0: words, index, groups }) => {
      const [date] = readingsOf({ ...groups, y: '2000' }, habits);
      return date ? { readings: [date], start: index, end: index + words.length } : [];
    },
  );
}

function readingsOf(parts: Record<string, string | undefined>, { language, dayFirst }: Habits): (string | null)[] {
  const { era, y = '', yy, m, d, name, a, b, s } = parts;
  const century = language.startsWith('th') && Number(yy) > 40 ? 2500 : Number(yy) >= 95 ? 1900 : 2000;
  const year = yy ? century + Number(yy) : era || y.length === 3 ? eraYear(era ?? '民國', y) : Number(y);
  if (!(year >= 1000)) return [];
  if (name !== undefined) {
    const month = monthNamed(name, language);
    return month ? [toGregorian(month.calendar, year, month.month, Number(d))] : [];
  }
  const on = (month?: string, day?: string): string | null =>
    toGregorian(calendarOf(year, language), year, Number(month), Number(day));
  if (a === undefined) return [on(m, d)];
  const [first, second] = [on(b, a), on(a, b)];
  const order = s === '.' && !(dayFirst === false && yy) ? true : dayFirst;
  return order === undefined || !first || !second ? [first, second] : [order ? first : second];
}

/** Whether a text names the day of the week on which a date falls, in English or the page's language. */
export function namesWeekday(text: string, date: string, { language }: Habits, weekday: 'long' | 'short'): boolean {
  return ['en', /^[a-z]{2,3}(?![a-z\d])/.exec(language)?.[0] ?? 'en'].some((locale) => {
    const name = new Date(date).toLocaleDateString(locale, { weekday, timeZone: 'UTC' });
    return ` ${fold(text)}`.replace(/[^\p{L}\p{M}]/gu, ' ').includes(
      ` ${fold(name)
        .replace(/[^\p{L}\p{M}]/gu, ' ')
        .trim()}`,
    );
  });
}

/** Every whole date in a normalised text, in order. */
export function datesIn(text: string, habits: Habits): Written[] {
  const found: Written[] = [];
  const taken = new Uint8Array(text.length);
  for (const form of FORMS.map(patternOf)) {
    form.lastIndex = 0;
    for (let match = form.exec(text), tries = 0; match && tries++ < MOST_MATCHES; match = form.exec(text)) {
      const [start, end] = [match.index, form.lastIndex];
      const all = [...new Set(readingsOf(match.groups ?? {}, habits))].filter((date) => date !== null);
      const before = text.slice(Math.max(0, start - 14), start);
      const onThatDay = all.length > 1 ? all.filter((date) => namesWeekday(before, date, habits, 'short')) : [];
      const readings = onThatDay.length === 1 ? onThatDay : all;
      if (readings.length === 0 || taken.subarray(start, end).includes(1)) {
        // What only looked like a date may end in the start of a real one.
        form.lastIndex = start + String.fromCodePoint(text.codePointAt(start) ?? 0).length;
        continue;
      }
      taken.fill(1, start, end);
      found.push({ readings, start, end });
    }
  }
  return found.sort((a, b) => a.start - b.start);
}
