import { BadCell, quoted } from './cells.js';
import { serialDate } from './formats/number-format.js';

export type DateOrder = 'day first' | 'month first';

const MONTHS = 'january february march april may june july august september october november december'.split(' ');
const TIME = /(?:T|,?(?<! ) +)\d{1,2}:\d\d.*$/is;
const YEAR_LAST = /^(\d{1,2})([-/.]) ?(\d{1,2})\2 ?(\d{4}|\d\d)$/;

const dayPart = (value: unknown): string => String(value).normalize('NFKC').trim().replace(TIME, '');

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

function iso(year: unknown, month: unknown, day: unknown): string | undefined {
  const text = `${String(year).padStart(4, '20')}-${String(month).padStart(2, '0')}-${String(day).padStart(2, '0')}`;
  const time = Date.parse(text);
  return !Number.isNaN(time) && new Date(time).toISOString().startsWith(text) ? text : undefined;
}

function withMonthName(text: string): string | undefined {
  const words = text.toLowerCase().match(/[a-z]{3,}/g) ?? [];
  const month = MONTHS.findIndex((name) => words.some((word) => name.startsWith(word))) + 1;
  const [first, second, ...more] = text.match(/\d+/g) ?? [];
  if (!first || !second || more.length > 0) return undefined;
  return first.length === 4 ? iso(first, month, second) : iso(second, month, first);
}

function parse(text: string, order: DateOrder | undefined): string | undefined {
  const yearFirst = text.match(/^(\d{4})[-/.年](\d{1,2})[-/.月](\d{1,2})日?$/) ?? text.match(/^(\d{4})(\d\d)(\d\d)$/);
  if (yearFirst) return iso(yearFirst[1], yearFirst[2], yearFirst[3]);
  if (/^[3-7]\d{4}(\.\d+)?$/.test(text)) return serialDate(Number(text)).slice(0, 10);
  if (/^\d{10}(\d{3})?$/.test(text)) return new Date(Number(text.padEnd(13, '0'))).toISOString().slice(0, 10);
  const [, first, mark, second, year] = text.match(YEAR_LAST) ?? [];
  if (!year) return withMonthName(text);
  const [dayFirst, monthFirst] = [iso(year, second, first), iso(year, first, second)];
  if (!dayFirst || !monthFirst || dayFirst === monthFirst) return dayFirst ?? monthFirst;
  if (order === 'month first') return monthFirst;
  if (order === 'day first' || mark === '.') return dayFirst;
  throw new BadCell(
    `holds "${text}", in which day and month are ambiguous.`,
    `Write ${dayFirst} (day first) or ${monthFirst} (month first).`,
  );
}

/** A date in any usual spelling, as YYYY-MM-DD. @throws BadCell */
export function readDay(value: unknown, order?: DateOrder): string {
  const day = parse(dayPart(value), order);
  if (day) return day;
  throw new BadCell(`holds ${quoted(value)}, which is not a date.`, 'Write it as YYYY-MM-DD.');
}
