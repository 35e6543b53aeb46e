import { digest } from '../../core/json.js';
import { answerItems, type Query } from '../../core/query.js';
import { sourceRules } from '../../core/urls.js';

export const GRADES = ['INCORRECT', 'CORRECT'] as const;
export type Grade = (typeof GRADES)[number];

const listed = (items: string[] | undefined): string | undefined => items?.map((item) => `- ${item}`).join('\n');

/** What a correct outcome is, by name, for models and people alike. */
export function criteriaOf(query: Query): Record<string, string | undefined> {
  if (query.unanswerable) return { unanswerable: 'This query has no answer. The only correct outcome is to decline.' };
  const items = answerItems(query).map((spellings, at) => `${at + 1}. ${spellings.join(' | ')}`);
  return {
    ...(items.length > 0 ? { gold_list: items.join('\n') } : { gold_answers: listed(query.answers) }),
    correct_looks_like: query.correct_looks_like,
    must_cover: listed(query.answer_must_contain),
  };
}

/** Sources described in prose. A list of domains is checked by rule, and is no matter for a judge. */
export function sourcesInProse({ acceptable_sources }: Query): string | undefined {
  return sourceRules(acceptable_sources) ? undefined : [acceptable_sources ?? []].flat().join('; ') || undefined;
}

export function cardOf({ scoring_card }: Query): string | undefined {
  return (typeof scoring_card === 'object' ? JSON.stringify(scoring_card, null, 1) : scoring_card) || undefined;
}

/** Names an answer to a query, whoever gave it and whoever judges it. A time-sensitive one is another thing in each run. */
export function answerSubject(query: Query, answer: string, runId: string): string {
  return digest(['answer', query.query, criteriaOf(query), cardOf(query), answer, query.time_sensitive ? runId : null]);
}
