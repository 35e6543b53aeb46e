import { groupBy } from '../../core/collections.js';
import { fold } from '../../core/scripts.js';
import { pageKey } from '../../core/urls.js';
import { addressClues, addressMonth } from './address.js';
import type { Clue } from './clue.js';
import { type Flow, headlineOf } from './flow.js';
import { BYLINE, type Label, labelOf } from './labels.js';
import { settingOf } from './setting.js';
import { datesIn, type Habits, machineDate, type Written, yearlessIn } from './written.js';

const MOST_DATES = 400;
const PUBLISHED =
  /publi(sh|cat)|\bpub ?(date|time)|posted|created|\b(entry|post|article|news|story|release|blog) ?(date|time)\b|\bdateline/;
const MODIFIED = /updat|modif|edited|lastmod/;
const DATED = /date(?!d)|\btime|datum|fecha|byline|\bmeta|author|submitted|\binfo/;
const STAMPED =
  'time[datetime], relative-time, abbr[title], [itemprop*=datePublished], [data-date], [data-timestamp], [data-published], [class*=date][title], [class*=time][title]';
const STAMPS = ['datetime', 'content', 'data-published', 'data-date', 'data-timestamp', 'title'];
/** A date that opens a paragraph after a place, as in "OSLO, 3 May 2021 – ". */
const DATELINE = { before: /^[^.!?]{0,8}$|^.{0,60}[,(/–—-] ?(den |le |am )?$/u, after: /^ ?([–—:/|(.)]|-)/ };

interface Sighting extends Written {
  element: Element;
  /** The attribute that it was read from, if it is not the visible text. */
  stamp?: string;
}

function sightings(document: Document, flow: Flow, habits: Habits): Sighting[] {
  const seen = datesIn(flow.text, habits)
    .slice(0, MOST_DATES)
    .flatMap((written): Sighting[] => {
      const element = flow.elementAt(written.start);
      return element ? [{ ...written, element }] : [];
    });
  for (const element of [...document.querySelectorAll(STAMPED)].slice(0, MOST_DATES)) {
    const span = flow.spans.get(element);
    const stamp = STAMPS.map((key) => element.getAttribute(key) ?? '').find((value) => machineDate(value, habits));
    const date = stamp && machineDate(stamp, habits);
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

/** The words on either side of a date, within its line. A label may also stand alone on the line above. */
function wordsAround(
  { text }: Flow,
  { start, end }: Sighting,
  headlineEnd: number,
): { before: string; after: string; lead: string } {
  const lines = text.slice(Math.max(0, start - 300), start).split('\n');
  const [before = '', above = ''] = lines.reverse();
  const underHeadline = Math.abs(start - before.length - headlineEnd) <= 1;
  const lead =
    !underHeadline && before.length < 12 && above.length < 25 && !/\d/.test(above) ? `${above} ${before}` : before;
  return {
    before,
    after: text.slice(end, end + 300).split('\n', 1)[0] ?? '',
    lead: lead.slice(-45).replace(/^.*\d{4}/, ''),
  };
}

const wordCount = (text: string): number =>
  (text.match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]{1,3}|[\p{L}\p{M}]{3,12}/gu) ?? []).length;

function verbIn(after: string): Label | undefined {
  const label = labelOf(after);
  return label === 'published' || label === 'modified' ? label : undefined;
}

function namesWeekday(text: string, { readings: [date = ''] }: Sighting, { language }: Habits): boolean {
  const locales = ['en', /^[a-z]{2,3}(?![a-z\d])/.exec(language)?.[0] ?? 'en'];
  return locales.some((locale) =>
    fold(text).includes(fold(new Date(date).toLocaleDateString(locale, { weekday: 'long', timeZone: 'UTC' }))),
  );
}

function linksAway(element: Element, { readings }: Sighting, urls: string[]): boolean {
  const link = element.closest('a');
  const href = link?.getAttribute('href') ?? '#';
  if (href.startsWith('#') || /bookmark/.test(link?.getAttribute('rel') ?? '')) return false;
  const ownDay =
    /\/\d{4}\/\d\d(\/\d\d)?\/?$/.test(href) && addressClues(href).every(({ date }) => readings.includes(date));
  return !ownDay && !urls.some((url) => URL.canParse(href, url) && pageKey(new URL(href, url).href) === pageKey(url));
}

/** The dates that a reader sees, each weighed by its label, its markup and its distance from the headline. */
export function shownClues(document: Document, flow: Flow, habits: Habits, urls: string[]): Clue[] {
  const headline = headlineOf(document);
  const head = (headline && flow.spans.get(headline)) ?? { start: 0, end: 0 };
  const aroundHeadline = new Set<Element>();
  for (let at = headline?.parentElement; at; at = at.parentElement) aroundHeadline.add(at);
  const seen = sightings(document, flow, habits);
  for (const sighting of completed(document, flow, habits, Math.max(0, head.start - 120), urls))
    if (!seen.some(({ start, end }) => start < sighting.end && end > sighting.start)) seen.push(sighting);
  const shapeOf = ({ element }: Sighting): string =>
    [element, element.parentElement, element.parentElement?.parentElement]
      .map((it) => `${it?.localName}.${it?.classList[0]}`)
      .join();
  const alike = groupBy(seen, shapeOf);

  const alone = new Set(seen.map(({ readings }) => readings[0])).size === 1;

  const weigh = (sighting: Sighting): number => {
    const { element, start, end, stamp } = sighting;
    const { names, inArticle, elsewhere, frame } = settingOf(element, aroundHeadline);
    const { before, after, lead } = wordsAround(flow, sighting, head.end);
    const words = wordCount(`${before} ${after}`);
    // Some languages put the verb last.
    const label = labelOf(lead) ?? (/^[^\d|·•(]{2,18}$/.test(after) ? verbIn(after) : undefined);
    const marked = names.find((name) => PUBLISHED.test(name) || MODIFIED.test(name)) ?? '';
    const called = label === 'published' && words < 25;
    if (label === 'modified' || label === 'other' || label === 'today') return 0;
    // Old blog themes mark the one date that a post shows as `updated`.
    const habit = alone && stamp === undefined && /\bupdated\b/.test(marked) && !/last|modif/.test(marked);
    if (MODIFIED.test(marked) && !/publish|entry date|post date/.test(marked) && !called && !habit) return 1;

    const distance = start >= head.start ? start - head.end : end - head.start;
    const near = distance >= -120 && distance <= 400;
    const follows = headline !== undefined && distance >= 0;
    const dateline =
      words > 8 && distance >= 0 && distance < 1500 && DATELINE.before.test(before) && DATELINE.after.test(after);
    const peers = alike.get(shapeOf(sighting)) ?? [];
    const listed = new Set(peers.map(({ readings }) => readings[0])).size > 2;
    const signs: [holds: boolean, weight: number][] = [
      [called, 4],
      [label === 'dated', 2],
      [PUBLISHED.test(marked), /date published/.test(marked) ? 5 : 3],
      [!marked && (element.closest('time') !== null || names.some((name) => DATED.test(name))), 2],
      [stamp !== undefined, 0.25],
      [/^\D{0,8}\d\d?[:h]\d\d|\d:\d\d\D{0,8}$/.test(after) || /\d:\d\d\D{0,8}$/.test(before), 1],
      [words < 15 && BYLINE.test(`${lead} ${after}`), 1.5],
      [inArticle, 1],
      [words <= 6, words <= 1 ? 1.5 : 0.5],
      [near, distance < 0 ? 2.5 : 3 - distance / 800],
      [distance > 400 && distance < 1500, 1],
      [distance < -400, -1.5],
      [dateline, 3],
      [words > 1 && !called && !dateline && !BYLINE.test(lead) && /[.!?。]$/.test(after), -2],
      [words > 12 && !dateline && !called, -3],
      [!label && !marked && words > 1 && /\p{L}: ?$/u.test(before), -1.5],
      [elsewhere, near && distance >= 0 ? -3 : -6],
      [!called && (frame === 'banner' || (frame === 'head' && !(near && follows))), -6],
      [
        !called &&
          !marked &&
          !inArticle &&
          !element.closest('h2, h3') &&
          (!follows || element.closest('header') !== null) &&
          namesWeekday(before, sighting, habits),
        -3,
      ],
      [alone, 0.75],
      [frame === 'foot', -2],
      [linksAway(element, sighting, urls), -2.5],
      [listed, near && peers[0]?.start === start ? -1 : -4],
    ];
    return signs.reduce((total, [holds, weight]) => total + (holds ? weight : 0), 0);
  };

  return seen.flatMap((sighting) => {
    const { readings, start, end, element, stamp } = sighting;
    const weight = Math.min(weigh(sighting), readings.length > 1 ? 3 : 11);
    const source = element.closest('time') ? 'time element' : stamp ? 'structured data' : 'text';
    const evidence = stamp ?? flow.text.slice(start, end);
    return weight > 0 ? readings.map((date): Clue => ({ date, source, evidence, weight })) : [];
  });
}
