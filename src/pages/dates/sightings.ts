import { readDay } from '../../core/dates/read.js';
import { datesIn, type Habits, type Written, yearlessIn } from '../../core/dates/written.js';
import { addressMonth } from './address.js';
import type { Flow } from './flow.js';

const MOST_DATES = 400;
const STAMPS = [
  'datetime',
  'content',
  'data-published',
  'data-date',
  'data-timestamp',
  'data-time',
  'data-utime',
  'title',
];
const STAMPED = [
  ...STAMPS.filter((name) => name.startsWith('dat')).map((name) => `[${name}]:not(ins, del)`),
  'abbr[title], [itemprop*=datePublished], [property*=date], [property*=created], [class*=date][title], [class*=time][title]',
].join();

/** A date on the page, and the element that holds it. */
export interface Sighting extends Written {
  element: Element;
  /** The attribute that it was read from, if it is not the visible text. */
  stamp?: string;
}

function whole(document: Document, flow: Flow, habits: Habits): Sighting[] {
  const seen = datesIn(flow.text, habits)
    .slice(0, MOST_DATES)
    .flatMap((written): Sighting[] => {
      const element = flow.elementAt(written.start);
      return element ? [{ ...written, element }] : [];
    });
  for (const element of [...document.querySelectorAll(STAMPED)].slice(0, MOST_DATES)) {
    const span = flow.spans.get(element);
    const stamp = STAMPS.map((key) => element.getAttribute(key) ?? '').find((value) => readDay(value, habits));
    const date = stamp && readDay(stamp, habits);
    if (!span || !date || element.localName === 'meta') continue;
    const written = seen.find(({ start }) => start >= span.start - 1 && start < span.end);
    const end = Math.min(span.end, span.start + 60);
    seen.push({ readings: [date], start: written?.start ?? span.start, end: written?.end ?? end, element, stamp });
  }
  return seen;
}

/** A day and month by the headline, where the page's markup or address holds that day with just one year. */
function completed(document: Document, flow: Flow, habits: Habits, from: number, urls: string[]): Sighting[] {
  const days = yearlessIn(flow.text.slice(from, from + 600), habits).slice(0, 3);
  const markup = days.length > 0 ? document.body.outerHTML : '';
  return days.flatMap(({ readings: [date = ''], start, end }) => {
    const [, month, day] = date.split('-');
    const inMarkup = markup.matchAll(new RegExp(`(?<!\\d)(20\\d\\d)([-/]?)${month}(?:\\2)${day}(?!\\d)`, 'g'));
    const filed = urls.map(addressMonth).find((it) => it?.endsWith(`-${month}`));
    const [year, ...others] = filed ? [filed.slice(0, 4)] : new Set([...inMarkup].map(([, it]) => it));
    const element = flow.elementAt(from + start);
    if (!year || others.length > 0 || !element) return [];
    return { readings: [`${year}-${month}-${day}`], start: from + start, end: from + end, element };
  });
}

/** Every date that a reader sees. One that lacks its year counts only just after `from`. */
export function sightings(document: Document, flow: Flow, habits: Habits, from: number, urls: string[]): Sighting[] {
  const seen = whole(document, flow, habits);
  for (const sighting of completed(document, flow, habits, from, urls))
    if (!seen.some(({ start, end }) => start < sighting.end && end > sighting.start)) seen.push(sighting);
  return seen;
}
