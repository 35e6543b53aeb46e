import type { Hit } from '../../core/hit.js';
import { digest } from '../../core/json.js';
import { answerItems, goesStale, type Query } from '../../core/query.js';
import { isUnder, sourceRules } from '../../core/urls.js';
import { answerFinder } from '../../engine/judging/contains.js';
import { pageOf } from '../../engine/judging/copies.js';
import { cardOf } from '../../engine/judging/criteria.js';
import { readable } from '../../engine/judging/fence.js';
import { goldOf } from '../../engine/judging/quantity.js';
import type { Exhibit } from '../review/index.js';
import type { PassageLabel } from './facts.js';

/** A hit as a grader sees it. The provider's own date is no part of that. */
export interface Passage extends Omit<Hit, 'date'> {
  /** The page's own publication date, where it was read. */
  published?: string;
  /** The run's date, where the query is time-sensitive. */
  searchedOn?: string;
}

export type ShownField = Exhibit['fields'][number];

const namesSources = (query: Query): boolean => [query.acceptable_sources ?? []].flat().some((it) => it.trim() !== '');

/** Whether a source is acceptable by rule; undefined where the query describes its sources in prose. */
function acceptableByRule(query: Query, url: string): boolean | undefined {
  return namesSources(query) ? sourceRules(query.acceptable_sources)?.some((rule) => isUnder(url, rule)) : true;
}

/** The question and its criteria, as graders see them. */
export function questionFields(query: Query): ShownField[] {
  const items = answerItems(query).map((spellings) => spellings.join(' | '));
  const fields = {
    Question: query.query,
    Unanswerable: query.unanswerable ? 'This question has no true answer.' : '',
    ...(items.length > 0
      ? { 'A correct answer lists': items.join('; ') }
      : { 'Correct answers': query.answers?.join(' | ') }),
    'A correct outcome': query.correct_looks_like,
    'The answer must cover': query.answer_must_contain?.join('; '),
    'Scoring card': cardOf(query),
    'Acceptable sources': [query.acceptable_sources ?? []].flat().join('; '),
  };
  return Object.entries(fields).flatMap(([name, text]) => (text ? [{ name, text }] : []));
}

/** The passage, as graders see it. */
export function passageFields(query: Query, { url, title, text, published, searchedOn }: Passage): ShownField[] {
  const ruled = namesSources(query) ? acceptableByRule(query, url) : undefined;
  return [
    ...(searchedOn ? [{ name: 'Date of the search', text: searchedOn }] : []),
    { name: 'Source', text: url, url },
    ...(ruled === undefined ? [] : [{ name: 'Source is on the list', text: ruled ? 'yes' : 'no' }]),
    ...(published ? [{ name: 'Page published', text: published }] : []),
    { name: 'Title', text: title },
    { name: 'Passage', text },
  ];
}

export const tidy = (text: string): string => text.normalize('NFC').replace(/\s+/g, ' ').trim();

/** What of its address can change a passage's grade: the rule's verdict where that settles it, else the page. */
export function placeOf(query: Query, passage: Passage): string | boolean {
  return (/\S/.test(passage.text) ? acceptableByRule(query, passage.url) : undefined) ?? pageOf(passage);
}

/**
 * Names a passage for grading. The same words from sources of the same standing are one passage,
 * whatever their address. A time-sensitive query's passages are new in every run.
 */
export function passageSubject(query: Query, passage: Passage, runId: string, document?: string): string {
  const { title, text, published } = passage;
  const place = placeOf(query, passage);
  const run = goesStale(query) ? runId : null;
  return digest(['passage', questionFields(query), place, tidy(title), tidy(text), published, document, run], 20);
}

/** The rules need a literal answer to look for, and sources that they can check. */
export function rulesCanGrade(query: Query): boolean {
  return !query.unanswerable && Boolean(query.answers?.length) && acceptableByRule(query, '') !== undefined;
}

/** 3 for a literal answer from an acceptable source, 2 for one from elsewhere, else 0: rules cannot see what merely helps. */
export function ruleGrader(query: Query, characters: number): (passage: Passage) => PassageLabel {
  const holdsAnswer = answerFinder(goldOf(query));
  return (passage) => {
    const { title, text } = readable({ ...passage, date: null }, characters);
    const statesAnswer = holdsAnswer(text) || holdsAnswer(title);
    const acceptable = acceptableByRule(query, passage.url);
    const grade = !statesAnswer ? 0 : acceptable ? 3 : 2;
    return { grade, by: 'rules', statesAnswer, source: acceptable ? 'acceptable' : 'unacceptable' };
  };
}

/** Holds a model's label to the guidelines, and to the source rule where there is one. */
export function withinGuidelines(query: Query, url: string, label: PassageLabel & { grade: number }): PassageLabel {
  const ruled = acceptableByRule(query, url);
  const source = ruled ? 'acceptable' : ruled === false && label.source === 'acceptable' ? 'secondary' : label.source;
  const most = label.stale || query.unanswerable ? 0 : (source ? source === 'acceptable' : ruled !== false) ? 3 : 2;
  const grade = Math.min(label.grade, most);
  return { ...label, grade, source, statesAnswer: label.statesAnswer || label.grade === 3 };
}
