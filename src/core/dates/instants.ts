import { DAY_MS } from './calendars.js';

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

/**
 * A provider's date as ISO 8601, or null. One with no zone is UTC, wherever this runs. One such as
 * "2 weeks ago" counts back from `askedAt`, the time of the request.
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
