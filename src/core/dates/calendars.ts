import { memo } from '../collections.js';

export type Calendar = 'gregory' | 'persian' | 'islamic-umalqura' | 'ethiopic';

export const DAY_MS = 86_400_000;
/** For each calendar: when its year 1 began, and the mean length of its year in days. */
const EPOCHS = {
  persian: [Date.UTC(622, 2, 21), 365.2422],
  'islamic-umalqura': [Date.UTC(622, 6, 19), 354.3671],
  ethiopic: [Date.parse('0008-08-27'), 365.25],
} as const;
const ERAS: Record<string, number> = { 令和: 2018, 平成: 1988, 民國: 1911, 民国: 1911 };
const BUDDHIST_OFFSET = 543;

const formats = new Map<Calendar, Intl.DateTimeFormat>();

export const dayOf = (ms: number): string => new Date(ms).toISOString().slice(0, 10);

/** A date of any calendar as YYYY-MM-DD, or null if there is no such day. */
export function toGregorian(calendar: Calendar, year: number, month: number, day: number): string | null {
  if (month < 1 || month > 13 || day < 1 || day > 31) return null;
  if (calendar === 'gregory') {
    const date = new Date(Date.UTC(year > 2500 ? year - BUDDHIST_OFFSET : year, month - 1, day));
    return date.getUTCMonth() === month - 1 ? dayOf(date.getTime()) : null;
  }
  // Intl converts only the other way, so look for the day near where it must be.
  const format = memo(formats, calendar, () => new Intl.DateTimeFormat('en-US', { calendar, timeZone: 'UTC' }));
  const [epoch, yearDays] = EPOCHS[calendar];
  const near = epoch + ((year - 1) * yearDays + (month - 1) * 30 + day) * DAY_MS;
  for (let ms = near - 12 * DAY_MS; ms < near + 12 * DAY_MS; ms += DAY_MS) {
    if (`${format.format(ms)} `.startsWith(`${month}/${day}/${year} `)) return dayOf(ms);
  }
  return null;
}

/** The calendar that a year written in figures must belong to, on a page of the web's age. */
export function calendarOf(year: number, language: string): Calendar {
  if (year < 1374 || year > 1500) return 'gregory';
  return year < 1416 || /^(fa|ps|ckb)\b/.test(language) ? 'persian' : 'islamic-umalqura';
}

export const ERA_NAMES = Object.keys(ERAS).join('|');

/** The Gregorian year of a Japanese or Taiwanese one. */
export function eraYear(era: string, year: string): number {
  return (ERAS[era] ?? 0) + (year === '元' ? 1 : Number(year));
}
