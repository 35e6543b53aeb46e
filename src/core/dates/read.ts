// Reads a value that holds one date: a result's, a page's attribute or a table's cell.
import { DAY_MS, toGregorian } from './calendars.js';
import { datesIn, type Habits, normalise } from './written.js';

const UNIT_MS: Record<string, number> = {
  sec: 1000,
  min: 60_000,
  hour: 3_600_000,
  hr: 3_600_000,
  day: DAY_MS,
  week: 7 * DAY_MS,
  month: 30.44 * DAY_MS,
  year: 365.25 * DAY_MS,
};
const AGO = /^(\d+|an?) ?(sec|min|hour|hr|day|week|month|year)[a-z]* ago$/i;
/** Date.parse finds a date in almost any text with a number in it, so the text must look like one first. */
const DATE_LIKE = /\d[-/]\d\d?[-/]\d|\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)/i;
/** What a date field holds in many programs when it was never set. */
const UNSET = /^(0001-01-01|1970-01-01[T ]00:00:00)/;
const ZONED = /(\dZ|\b(GMT|UTC?|[ECMP][SD]T)|(GMT|UTC|:\d\d(\.\d+)?) ?[+-]\d\d:?\d\d)( \(.*\))?$/;
const TIME = /(?:T|,? )\d{1,2}:\d\d.*$/is;
const YEAR_LAST = /^(\d{1,2})([-/.]) ?(\d{1,2})\2 ?(\d{4}|\d\d)$/;

/**
 * A timestamp as ISO 8601, or null. One with no zone is UTC, wherever this runs. One such as
 * "2 weeks ago" counts back from `askedAt`, the time of the request. Bundles are verified by reading their results
 * again, so taking a further spelling here needs an entry in corrections.ts.
 */
export function readDate(value: unknown, askedAt?: number): string | null {
  if (typeof value === 'number') return value > 0 ? isoOf(value < 1e11 ? value * 1000 : value) : null;
  if (typeof value !== 'string' || value.length > 100) return null;
  const text = value
    .trim()
    .replace(/^yesterday$/i, '1 day ago')
    .replace(/^(today|just now)$/i, '0 days ago');
  if (UNSET.test(text)) return null;
  if (/^\d{9,13}$/.test(text)) return readDate(Number(text));
  const [, amount, unit] = text.match(AGO) ?? [];
  if (amount && unit && askedAt !== undefined) {
    const units = /\d/.test(amount) ? Number(amount) : 1;
    return isoOf(askedAt - units * (UNIT_MS[unit.toLowerCase()] ?? 0));
  }
  if (!/\d{4}/.test(text) || !DATE_LIKE.test(text)) return null;
  // Date.parse takes 30 February for a day in March.
  const day = text.match(/^\d{4}-\d\d-\d\d(?!\d)/)?.[0];
  if (day && !isoOf(Date.parse(day))?.startsWith(day)) return null;
  if (day === text) return day;
  return isoOf(Date.parse(ZONED.test(text) ? text : `${text}${/\dT\d/.test(text) ? 'Z' : ' UTC'}`));
}

function isoOf(ms: number): string | null {
  const year = new Date(ms).getUTCFullYear();
  return year >= 1000 && year <= 9999 ? new Date(ms).toISOString() : null;
}

/** A spreadsheet's day number as an ISO date, with its time unless that is midnight. */
export function serialDate(serial: number): string {
  const date = new Date(Math.round((serial - 25_569) * 86_400) * 1000);
  return Number.isNaN(date.getTime()) ? String(serial) : date.toISOString().replace(/(T00:00:00)?\.000Z$/, '');
}

const unixDay = (digits: string): string[] => [readDate(digits)?.slice(0, 10) ?? []].flat();

/** The days that a value can mean, written in any language or as a run of digits, and the text beside them. */
function daysIn(value: string, habits: Habits): { days: string[]; rest: string } {
  const text = normalise(value.slice(0, 200))
    .trim()
    .replace(/^((?:19|20)\d\d)(\d\d)(\d\d)(?=$|T|\d{4,6}$| )/, '$1-$2-$3');
  if (/^1\d{9}(\d{3})?$/.test(text)) return { days: unixDay(text), rest: '' };
  const { readings = [], start = 0, end = 0 } = datesIn(text, habits)[0] ?? {};
  return { days: readings, rest: text.slice(0, start) + text.slice(end) };
}

/** The day in an attribute or a field of a page, as YYYY-MM-DD, unless it has none or could be either of two. */
export function readDay(value: string, habits: Habits): string | undefined {
  const { days } = daysIn(value, habits);
  return days.length === 1 ? days[0] : undefined;
}

const dayPart = (value: unknown): string =>
  String(value).normalize('NFKC').replace(/\s+/g, ' ').trim().replace(TIME, '');

/** Whether a column puts the day before the month, if its dates show one order and only one. */
export function isDayFirst(column: unknown[]): boolean | undefined {
  const dates = column.filter((value) => value !== undefined).map((value) => dayPart(value).match(YEAR_LAST) ?? []);
  const [first, second] = [1, 3].map((part) => dates.some((date) => Number(date[part]) > 12));
  return first === second ? undefined : first;
}

/** The days that a whole cell can mean, as YYYY-MM-DD: none, one, or the day-first and the month-first reading. */
export function daysOfCell(value: unknown, dayFirst: boolean | undefined): string[] {
  const text = dayPart(value);
  if (/^[3-7]\d{4}(\.\d+)?$/.test(text)) return [serialDate(Number(text)).slice(0, 10)];
  if (/^\d{10}(\d{3})?$/.test(text)) return unixDay(text);
  const parted = dayFirst === undefined ? text : text.replace(YEAR_LAST, '$1/$3/$4');
  const full = /\d{4}/.test(parted) ? parted : parted.replace(/\d\d$/, '20$&');
  // A cell's year is Gregorian and may be any, as 9999 is for "never", so a year of the same length stands in for it.
  const year = full.match(/\d{4}/)?.[0] ?? '';
  const standIn = toGregorian('gregory', 2000 + (Number(year) % 400), 2, 29) ? '2000' : '2001';
  const { days, rest } = daysIn(full.slice(0, 100).replace(year, standIn), { language: '', dayFirst });
  return /\d/.test(rest) ? [] : days.map((day) => year + day.slice(4));
}
