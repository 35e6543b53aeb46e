import { dayOf, toGregorian } from '../core/dates/calendars.js';
import { datesIn, normalise } from '../core/dates/written.js';
import { BadCell, quoted } from './cells.js';
import { serialDate } from './formats/number-format.js';

export type DateOrder = 'day first' | 'month first';

const TIME = /(?:T|,? )\d{1,2}:\d\d.*$/is;
const YEAR_LAST = /^(\d{1,2})([-/.]) ?(\d{1,2})\2 ?(\d{4}|\d\d)$/;

const dayPart = (value: unknown): string =>
  String(value).normalize('NFKC').replace(/\s+/g, ' ').trim().replace(TIME, '');

/** The order of day and month in a column, if its dates show one and only one. */
export function dateOrderOf(values: unknown[]): DateOrder | undefined {
  const orders = new Set<DateOrder>();
  for (const value of values) {
    const [, first, , second] = (value === undefined ? null : dayPart(value).match(YEAR_LAST)) ?? [];
    if (Number(first) > 12) orders.add('day first');
    if (Number(second) > 12) orders.add('month first');
  }
  return orders.size === 1 ? [...orders][0] : undefined;
}

function readingsOf(text: string, order: DateOrder | undefined): string[] {
  if (/^[3-7]\d{4}(\.\d+)?$/.test(text)) return [serialDate(Number(text)).slice(0, 10)];
  if (/^\d{10}(\d{3})?$/.test(text)) return [dayOf(Number(text.padEnd(13, '0')))];
  const parted = text.replace(/^(\d{4})(\d\d)(\d\d)$/, '$1-$2-$3').replace(YEAR_LAST, order ? '$1/$3/$4' : '$&');
  const full = /\d{4}/.test(parted) ? parted : parted.replace(/\d\d$/, '20$&');
  // A cell's year is Gregorian and may be any, as 9999 is for "never", so a year of the same length stands in for it.
  const year = full.match(/\d{4}/)?.[0] ?? '';
  const spelled = normalise(
    full.slice(0, 100).replace(year, toGregorian('gregory', 2000 + (Number(year) % 400), 2, 29) ? '2000' : '2001'),
  );
  const [date] = datesIn(spelled, { language: '', dayFirst: order && order === 'day first' });
  if (!date || /\d/.test(spelled.slice(0, date.start) + spelled.slice(date.end))) return [];
  return date.readings.map((day) => year + day.slice(4));
}

/** A date in any usual spelling, as YYYY-MM-DD. @throws BadCell */
export function readDay(value: unknown, order?: DateOrder): string {
  const [day, other] = readingsOf(dayPart(value), order);
  if (other)
    throw new BadCell(
      `holds "${dayPart(value)}", in which day and month are ambiguous.`,
      `Write ${day} (day first) or ${other} (month first).`,
    );
  if (day) return day;
  throw new BadCell(`holds ${quoted(value)}, which is not a date.`, 'Write it as YYYY-MM-DD.');
}
