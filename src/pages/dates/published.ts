import { groupBy } from '../../core/collections.js';
import { DAY_MS, dayOf } from '../../core/dates/calendars.js';
import type { Habits } from '../../core/dates/written.js';
import type { Published } from '../../core/page.js';
import { shorten } from '../../core/words.js';
import { addressClues, addressMonth, previewClue } from './address.js';
import { type Clue, ENOUGH } from './clue.js';
import { declaredClues } from './declared.js';
import { flowOf } from './flow.js';
import { shownClues } from './shown.js';

export interface DateContext {
  url: string | undefined;
  /** When the page was fetched, in milliseconds since 1970. */
  fetchedAt: number;
}

const EARLIEST = '1995-01-01';
/** A moment in UTC, whose day may not be the publisher's. */
const IN_UTC = /(\d ?(Z|UTC|GMT|[+-]00:?00)|\b1\d{9,12})$/;

function habitsOf(document: Document, text: string, url = ''): Habits {
  const locale = document.querySelector('meta[property="og:locale"], meta[http-equiv="content-language" i]');
  const language = (document.documentElement.lang || locale?.getAttribute('content') || '')
    .toLowerCase()
    .replace('_', '-');
  const [dayFirst, monthFirst] = [
    /(?<![\d/])(1[3-9]|[23]\d)\/[01]?\d\/\d\d/.test(text),
    /(?<![\d/])[01]?\d\/(1[3-9]|[23]\d)\/\d\d/.test(text),
  ];
  if (dayFirst !== monthFirst) return { language, dayFirst };
  const abroad = /^https?:\/\/[^/]+\.(?!us|io|co|ai|tv|me|ca|ph|fm)[a-z]{2}(\/|$)/.test(url);
  // Themes declare English, or nothing, whatever the language of the text.
  const foreign =
    text.length > 500 && (text.match(/\b(the|and|of|to|is|for|with)\b/gi)?.length ?? 0) < text.length / 400;
  const known = abroad || (foreign && language !== 'en-us') || !/^(en|en-us|en-ca|en-ph|)$/.test(language);
  return { language, dayFirst: known || (language === 'en-us' ? false : undefined) };
}

function ownUrls(document: Document, url: string | undefined): string[] {
  const declared = [
    document.querySelector('link[rel=canonical]')?.getAttribute('href'),
    document.querySelector('meta[property="og:url"]')?.getAttribute('content'),
  ];
  return [url, ...declared].flatMap((address) => address || []);
}

/**
 * When a page was first published, or null where nothing says so clearly. Each kind of evidence gives
 * a date its strongest clue, and the date with the most weight wins.
 */
export function publishedOf(document: Document, { url, fetchedAt }: DateContext): Published | null {
  const flow = flowOf(document.body);
  const urls = ownUrls(document, url);
  const habits = habitsOf(document, flow.text, urls[0]);
  const [today, tomorrow] = [dayOf(fetchedAt), dayOf(fetchedAt + DAY_MS)];
  const plausible = ({ date }: Clue): boolean => date >= EARLIEST && date <= tomorrow;
  const declared = declaredClues(document, habits).filter(plausible);
  const local = [...urls.flatMap(addressClues), ...shownClues(document, flow, habits, urls)].filter(plausible);
  const month = urls.map(addressMonth).find(Boolean);

  const tallies = [...groupBy([...declared, ...local], ({ date }) => date)].flatMap(([date, clues]) => {
    const kinds = [...groupBy(clues, ({ source }) => (source === 'time element' ? 'text' : source)).values()];
    const [best, ...others] = kinds.flatMap((kind) => kind.sort(byWeight)[0] ?? []).sort(byWeight);
    if (!best) return [];
    const backing = others.reduce((total, { weight }) => total + Math.max(1, weight / 2), 0);
    const filed = month === undefined ? 0 : date.startsWith(month) ? 2 : -1;
    // Many sites print the day of the visit.
    const doubt = date >= today && best.weight < 8 ? 3 : 0;
    return best.weight > 1 ? { clue: best, weight: best.weight + backing + filed - doubt } : [];
  });
  const [winner] = tallies.sort((a, b) => b.weight - a.weight || a.clue.date.localeCompare(b.clue.date));
  const clue = winner && winner.weight >= ENOUGH ? winner.clue : previewClue(document, urls);
  if (!clue || !plausible(clue)) return null;

  const nextTo = ({ date, weight, evidence }: Clue): boolean =>
    weight >= ENOUGH && !IN_UTC.test(evidence) && Math.abs(Date.parse(date) - Date.parse(clue.date)) <= DAY_MS;
  const publishers = IN_UTC.test(clue.evidence) ? [...local, ...declared].filter(nextTo).sort(byWeight)[0] : undefined;
  const { date, source, evidence } = publishers && publishers.date !== clue.date ? publishers : clue;
  return { date, source, evidence: shorten(evidence, 100) };
}

function byWeight(a: Clue, b: Clue): number {
  return b.weight - a.weight;
}
