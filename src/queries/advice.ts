import { groupBy } from '../core/collections.js';
import type { Query } from '../core/query.js';
import { hasCriteria } from '../core/query.js';
import type { Warning } from '../core/run.js';
import { count, grouped, shorten } from '../core/words.js';
import { DISAGREEMENT, detectableGap, queriesToDetect } from '../stats/power.js';
import { mayBeSeveral } from './answer-sets.js';
import { nearDuplicates } from './near-duplicates.js';
import { isExpired } from './select.js';
import { isSensitive, sensitiveQueries } from './sensitive.js';

const THIN = 10;

const PLACEHOLDER =
  /(?<![\w<])<\p{L}[\p{L}\d _/'-]{0,40}(?<! )>|\{\{ ?[\w. -]{1,40}\}\}|(?<![\w\\^}])\$?\{\p{L}[\p{L}\d _]{1,40}\}|\[(?:[A-Z][A-Z_ ]{3,30}|(?:insert|your) [^\]]{1,30}|(?:company|competitor|product|customer|topic|city|date|year)?[ _]?name|company|competitor|product|customer|topic|city|date|year)\]|\b(?:TODO|TBD|FIXME)\s*$/gu;
const HTML_TAG =
  /^<(a|b|i|p|br|hr|h\d|ul|ol|li|t[dhr]|div|span|img|svg|nav|pre|body|head|html|meta|link|form|input|label|table|style|video|audio|button|canvas|dialog|iframe|script|select|details|section|template|textarea|iostream|vector)( ?\/)?>$/;

const placeholdersIn = (text: string): string[] => (text.match(PLACEHOLDER) ?? []).filter((it) => !HTML_TAG.test(it));

const nameOf = ({ id, query }: Query): string =>
  /^q-[\da-f]{16}$/.test(id) && !isSensitive(query) ? `"${shorten(query, 50)}"` : id;

function gap(n: number): Warning {
  const spread = Math.sqrt(DISAGREEMENT);
  const points = detectableGap(n, spread) * 100;
  const assumed = `95% confidence and 80% power, if two providers differ on ${DISAGREEMENT * 100}% of queries`;
  const reach =
    n < 30
      ? `${count(n, 'query is', 'queries are')} too few to detect a gap: no provider is picked on fewer than 30.`
      : `With ${count(n, 'query', 'queries')}, the smallest gap that can be detected is about ${points.toFixed(points < 3 ? 1 : 0)} points (${assumed}).`;
  const needs = (share: number): string => grouped(queriesToDetect(share, spread));
  const more =
    points > 10 ? ` A gap of 10 points takes about ${needs(0.1)} queries, and one of 5 about ${needs(0.05)}.` : '';
  return { code: 'detectable_gap', message: reach + more };
}

/** What would make the set a better test. `asked` are the rows that a run uses; `listed` caps the examples in a message. */
export function adviseOn(all: Query[], asked: Query[], today: string, listed = 5): Warning[] {
  const about = <T>(
    code: string,
    items: T[],
    name: (item: T) => string,
    say: (n: number, list: string) => string,
  ): Warning[] => {
    const more = items.length > listed ? ` and ${grouped(items.length - listed)} more` : '';
    return items.length > 0
      ? [{ code, message: say(items.length, items.slice(0, listed).map(name).join(', ') + more) }]
      : [];
  };
  const tuning = all.filter((row) => row.tuning);
  const types = groupBy(asked, ({ type }) => type);
  const pairs = nearDuplicates([...tuning, ...asked]);
  const pairName = (pair: Query[]): string => pair.map(nameOf).join(' ≈ ');
  const noUnanswerable = {
    code: 'no_unanswerable',
    message:
      'No row is unanswerable, so the set cannot show whether a provider leads to invented answers. Add a few with the type "unanswerable".',
  };
  return [
    ...about(
      'placeholder',
      asked.filter(({ query }) => placeholdersIn(query).length > 0),
      (row) => `${placeholdersIn(row.query).join(' ')} in ${nameOf(row)}`,
      (n, list) =>
        `${count(n, 'query seems', 'queries seem')} to hold a placeholder, which would be searched for as it stands: ${list}.`,
    ),
    ...sensitiveQueries(asked, listed),
    ...about(
      'no_criterion',
      asked.filter((row) => !hasCriteria(row)),
      nameOf,
      (n, list) =>
        `${count(n, 'row has', 'rows have')} no criterion: ${list}. Add "answers" or "correct_looks_like" before you see any results.`,
    ),
    ...about(
      'odd_answer',
      asked.filter(
        (row) => !row.unanswerable && row.answers?.some((answer) => /^(nan|\d{3,}\.0|\d\.\d+e\+\d+)$/i.test(answer)),
      ),
      nameOf,
      (n, list) =>
        `${count(n, 'row has', 'rows have')} an answer that an export may have left, such as "nan" or "1989.0", which will be looked for as written: ${list}.`,
    ),
    ...about(
      'list_or_alternatives',
      asked.filter((row) => !row.answer_set && row.answers?.length === 1 && row.answers.some(mayBeSeveral)),
      (row) => `"${shorten(String(row.answers), 50)}" in ${nameOf(row)}`,
      (n, list) =>
        `${count(n, 'answer', 'answers')} may be a list or alternatives, but will be looked for as one text: ${list}. If all items are needed, put them in "answer_set". If any one is right, put them in "answers". In both, write ["A", "B"].`,
    ),
    ...about(
      'no_weight',
      asked.some((row) => row.weight) ? asked.filter((row) => !row.weight) : [],
      nameOf,
      (n, list) =>
        `${count(n, 'row has', 'rows have')} no "weight" beside rows that have one. Each counts as 1: ${list}.`,
    ),
    ...about(
      'near_duplicates',
      pairs.filter(([a, b]) => !a.tuning && !b.tuning),
      pairName,
      (n, list) =>
        `${count(n, 'query is a near-duplicate', 'queries are near-duplicates')} of another, so one question counts twice: ${list}.`,
    ),
    ...about(
      'tuning_overlap',
      pairs.filter(([a, b]) => !a.tuning !== !b.tuning),
      pairName,
      (n, list) =>
        `${count(n, 'scored query is a near-duplicate', 'scored queries are near-duplicates')} of a tuning row: ${list}.`,
    ),
    ...about(
      'expired',
      all.filter((row) => !row.tuning && isExpired(row, today)),
      nameOf,
      (n, list) => `${count(n, 'row has expired and is', 'rows have expired and are')} left out: ${list}.`,
    ),
    ...about(
      'tuning',
      tuning,
      nameOf,
      (n, list) => `${count(n, 'tuning row is', 'tuning rows are')} left out: ${list}.`,
    ),
    ...about(
      'thin_types',
      [...types].filter(
        ([type, rows]) => type !== undefined && rows.length < THIN && !rows.every((row) => row.unanswerable),
      ),
      ([type, rows]) => `${type} (${rows.length})`,
      (n, list) =>
        `${count(n, 'type is', 'types are')} thin, with fewer than ${THIN} queries, too few to compare providers on: ${list}.`,
    ),
    ...(all.some((row) => row.unanswerable && !row.tuning && !isExpired(row, today)) ? [] : [noUnanswerable]),
    gap(asked.filter((row) => !row.unanswerable).length),
  ];
}
