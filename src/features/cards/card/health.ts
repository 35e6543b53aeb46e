import { DAY_MS } from '../../../core/dates/calendars.js';
import type { Query } from '../../../core/query.js';
import { type Warning, warningsFrom } from '../../../core/run.js';
import type { Judged } from '../../../core/trial.js';
import { count, listOf } from '../../../core/words.js';
import type { Card } from './card.js';
import { cardOfRow, cardSubject, missingSections } from './format.js';

/** Even what is settled gets corrected, and companies get renamed. */
const SETTLED_FOR_DAYS = 365;
const CURRENCY =
  '(?:USD|EUR|GBP|JPY|CHF|CNY|RMB|INR|CAD|AUD|NZD|SEK|NOK|DKK|BRL|KRW|SGD|HKD|MXN|PLN|ZAR|AED|SAR|Rs\\.?|kr)';
const MONEY = new RegExp(
  `\\p{Sc} ?\\d|\\b${CURRENCY} ?\\d|\\d ?(?:[kmb]n?|[mb]illion|trillion|mio|mrd|crore|lakh|[万亿億])?\\.? ?(?:(?:${CURRENCY}|(?:US )?dollars?|euros?|pounds|yen|yuan|rupees|francs|kron\\w+|cents)\\b|[元円원\\p{Sc}])`,
  'iu',
);
const FINANCE =
  /\b(?:revenues?|turnover|sales|profits?|loss(?:es)?|income|earnings|EBITDA?|EPS|ARR|margin|valuation|valued|market cap\w*|funding|raised|debt|dividend)\b[^.?\n]{0,60}?\d[\d.,]* ?(?:%|percent|[kmb]n?\b|[mb]illion|trillion|crore)/i;

/** Written into a card by `cards build` where a person should look at it. */
export const UNCONFIRMED = '[not confirmed]';

export function hasFinancialFigure({
  intent,
  referenceAnswer,
  completeness,
  partialness,
  irrelevance,
  facts,
}: Card): boolean {
  const text = [intent, referenceAnswer, ...completeness, ...partialness, ...irrelevance, ...facts].join('\n');
  return MONEY.test(text) || FINANCE.test(text);
}

export const needsAPerson = (card: Card): boolean =>
  hasFinancialFigure(card) || [card.notes, ...card.facts].some((text) => text?.includes(UNCONFIRMED));

/** A card as something that people can grade. */
export function cardItem(query: Query, card: Card): Judged {
  return { kind: 'card', subject: cardSubject(query, card), label: null, ...(needsAPerson(card) && { queued: true }) };
}

/** A card that does not say how it ages is taken to age quickly. */
export function isTimeSensitive(query: Query, { temporalIntent }: Card): boolean {
  if (query.time_sensitive) return true;
  return temporalIntent ? temporalIntent === 'time-sensitive' : query.recency_aware !== false;
}

const some = (ids: string[], noun: string): string =>
  `${count(ids.length, noun)} (${ids.length > 3 ? `${ids.slice(0, 3).join(', ')}, …` : listOf(ids)})`;

/** What a reader should know of these rows' cards on a given day. */
export function cardWarnings(queries: Query[], today: string, staleAfterDays: number): Warning[] {
  const ids: Record<'none' | 'partial' | 'stale' | 'old', string[]> = { none: [], partial: [], stale: [], old: [] };
  const missing = new Set<string>();
  for (const query of queries) {
    const card = cardOfRow(query);
    if (!card) {
      ids.none.push(query.id);
      continue;
    }
    const lacks = missingSections(card);
    for (const heading of lacks) missing.add(heading);
    if (lacks.length > 0) ids.partial.push(query.id);
    const days = (Date.parse(today) - Date.parse(card.asOf ?? today)) / DAY_MS;
    const quick = isTimeSensitive(query, card);
    if (days > (quick ? staleAfterDays : Math.max(staleAfterDays, SETTLED_FOR_DAYS)))
      ids[quick ? 'stale' : 'old'].push(query.id);
  }
  const { none, partial, stale, old } = ids;
  return warningsFrom({
    no_card:
      none.length > 0 &&
      `There is no card for ${some(none, 'row')}. Such rows are ungraded; "searchproof cards build" writes their cards.`,
    incomplete_card:
      partial.length > 0 && `Sections are missing or unreadable in ${some(partial, 'card')}: ${listOf([...missing])}.`,
    stale_cards:
      stale.length > 0 &&
      `AS OF is more than ${count(staleAfterDays, 'day')} old in ${some(stale, 'time-sensitive card')}, so a newer right answer may be marked down. Rebuild with "searchproof run --refresh-cards".`,
    old_cards:
      old.length > 0 &&
      `AS OF is more than a year old in ${some(old, 'historical or evergreen card')}. Rebuild every card with "searchproof run --rebuild-cards".`,
  });
}
