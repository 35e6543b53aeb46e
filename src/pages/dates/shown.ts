import { groupBy } from '../../core/collections.js';
import { type Habits, namesWeekday } from '../../core/dates/written.js';
import { pageKey } from '../../core/urls.js';
import { addressClues } from './address.js';
import type { Clue } from './clue.js';
import { type Flow, headlineOf } from './flow.js';
import { BYLINE, labelIn } from './labels.js';
import { settingOf } from './setting.js';
import { type Sighting, sightings } from './sightings.js';

const PUBLISHED =
  /publi(sh|cat)|\bpub ?(date|time)|posted|created|\b(entry|post|article|news|story|release|blog) ?(date|time)\b|\bdateline/;
const MODIFIED = /updat|modif|edited|lastmod/;
const DATED = /date(?!d)|\btime|datum|fecha|byline|\bmeta|author|submitted|\binfo/;
/** A date that opens a paragraph after a place, as in "OSLO, 3 May 2021 – ". */
const DATELINE = { before: /^[^.!?]{0,8}$|^.{0,60}[,(/–—-] ?(den |le |am )?$/u, after: /^ ?([–—:/|(.)]|-)/ };

/** Initials and a date that close a story, as in "(red, 3.5.2021)". */
const SIGNED = /[.!?"”] ?\((?:[\p{L} ./-]{2,40}, ?){1,3}\0 ?\)$/u;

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
  const seen = sightings(document, flow, habits, Math.max(0, head.start - 120), urls);
  const shapeOf = ({ element }: Sighting): string =>
    [element, element.parentElement, element.parentElement?.parentElement]
      .map((it) => `${it?.localName}.${it?.classList[0]}`)
      .join();
  const alike = groupBy(seen, shapeOf);

  const settings = new Map(seen.map(({ element }) => [element, settingOf(element, aroundHeadline)]));
  const isListed = (sighting: Sighting): boolean =>
    new Set(alike.get(shapeOf(sighting))?.map(({ readings }) => readings[0])).size > 2;
  const rivals = seen.filter((it) => !settings.get(it.element)?.elsewhere && !isListed(it));
  const alone = new Set(seen.map(({ readings }) => readings[0])).size === 1;
  const unrivalled = new Set(rivals.map(({ readings }) => readings[0])).size === 1;

  const menus = [...document.querySelectorAll('nav, [role=navigation], ul[class*=menu], ul[id*=menu]')].flatMap(
    (menu) => (/readcrumb/.test(menu.outerHTML.slice(0, 200)) ? [] : (flow.spans.get(menu) ?? [])),
  );

  const weigh = (sighting: Sighting): number => {
    const { element, start, end, stamp } = sighting;
    const { names, inArticle, elsewhere, frame } = settings.get(element) ?? settingOf(element, aroundHeadline);
    const { before, after, lead } = wordsAround(flow, sighting, head.end);
    const words = wordCount(`${before} ${after}`);
    const label = labelIn(lead, before, after);
    const marked = names.find((name) => PUBLISHED.test(name) || MODIFIED.test(name)) ?? '';
    const called = label === 'published' && (words < 25 || wordCount(before) < 8);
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
    const listed = isListed(sighting);
    const signsOff =
      follows &&
      unrivalled &&
      !listed &&
      !frame &&
      !elsewhere &&
      distance > 400 &&
      (words <= 3 ? /^[ ).]*$/.test(after) : SIGNED.test(`${before}\0${after}`));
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
      [signsOff, words <= 3 ? 3 : 6.5],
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
          namesWeekday(`${before} ${after}`, sighting.readings[0] ?? '', habits, 'long'),
        -3,
      ],
      [
        !called &&
          !label &&
          words <= 2 &&
          headline === undefined &&
          start < 40 &&
          namesWeekday(before, sighting.readings[0] ?? '', habits, 'long'),
        -1,
      ],
      [!called && names.slice(0, 2).some((name) => /\bevent (date|time)/.test(name)), -4],
      [!called && !inArticle && menus.some((menu) => menu.start >= end && menu.end < head.start), -5],
      [follows && distance < 80 && words > 1 && words <= 6 && after === '', 1],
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
