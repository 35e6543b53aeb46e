import { memo } from '../collections.js';
import { fold } from '../scripts.js';
import type { Calendar } from './calendars.js';

/** Where two languages give one name to different months, the page's own wins, and else the earlier here. */
const LANGUAGES =
  `en en-GB de de-AT fr es es-PE pt it nl pl cs sk ru uk be bg sr sr-Latn bs hr sl mk sq ro hu el tr az sv da nb fi is
  et lv lt ca gl eu cy ga mt lb af sw ha yo so am ar ar-SY ar-DZ ar-MA he fa ur ps ku ckb hi mr ne bn gu pa ta te kn ml or si th lo km my
  id ms fil hy ka kk ky uz uz-Cyrl tg tk`.split(/\s+/);
const OTHER_CALENDARS: [Calendar, string[]][] = [
  ['persian', ['fa', 'fa-AF', 'ps', 'en']],
  ['islamic-umalqura', ['ar', 'fa', 'ur', 'en']],
  ['ethiopic', ['am']],
];
/** Usual spellings that the locale data lacks, by month. */
const VARIANTS =
  'janv|febr fevr|mrz maerz|avr||juni|juill|aout agost|sept setiembre सितम्बर|अक्टूबर|नवम्बर nopember|दिसम्बर'.split('|');

export interface Month {
  calendar: Calendar;
  month: number;
  language: string;
}

const keyOf = (name: string): string =>
  fold(name)
    .replace(/^(de |d['’])|[\s.\u093c\u200c\u0970]/g, '')
    .replaceAll('ي', 'ی')
    .replaceAll('ك', 'ک');

function monthNames(): Map<string, Month[]> {
  const names = new Map<string, Month[]>();
  const add = (name: string | undefined, month: Month): void => {
    if (name && !/\d/.test(name) && keyOf(name).length > 1) memo(names, keyOf(name), () => []).push(month);
  };
  const calendars: [Calendar, string[]][] = [['gregory', LANGUAGES], ...OTHER_CALENDARS];
  for (const [calendar, languages] of calendars) {
    const numbered = new Intl.DateTimeFormat('en', { calendar, month: 'numeric', timeZone: 'UTC' });
    const days = Array.from({ length: 15 }, (_, step) => Date.UTC(2021, 0, 10 + 27 * step));
    const months = new Map(days.map((day) => [Number.parseInt(numbered.format(day), 10), day]));
    for (const language of languages) {
      // Many languages inflect a month's name after a day's number.
      for (const [length, day] of [['long', 'numeric'], ['long'], ['short', 'numeric'], ['short']] as const) {
        const format = new Intl.DateTimeFormat(language, { calendar, month: length, day, timeZone: 'UTC' });
        for (const [month, at] of months)
          add(format.formatToParts(at).find(({ type }) => type === 'month')?.value, { calendar, month, language });
      }
    }
  }
  for (const [index, variants] of VARIANTS.entries())
    for (const name of variants.split(' ')) add(name, { calendar: 'gregory', month: index + 1, language: '' });
  return names;
}

let known: Map<string, Month[]> | undefined;

/** The month that a word names, in any language. */
export function monthNamed(word: string, language: string): Month | undefined {
  known ??= monthNames();
  // Arabic may give two names, as in "أيار/مايو"; Hebrew and Armenian attach a particle.
  const keys = [word, ...word.split(/[\s/]+/), word.replace(/^ב|ի$/, '')].map(keyOf);
  const months = keys.map((key) => known?.get(key)).find(Boolean);
  return months?.find((month) => month.language.slice(0, 2) === language.slice(0, 2)) ?? months?.[0];
}
