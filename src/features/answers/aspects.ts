import { type Query, statesGold } from '../../core/query.js';
import type { Warning } from '../../core/run.js';
import { count, listOf } from '../../core/words.js';
import { judgeModels } from '../../engine/models/models.js';
import type { Setup } from '../../engine/session.js';

const NAMED = 3;

/** The rules grade the row by its literal answers, and cannot read what else it requires. */
export const hasAspects = (query: Query): boolean =>
  statesGold(query) && !query.unanswerable && Boolean(query.answer_must_contain?.length);

export function uncheckedAspects({ config, queries }: Setup): Warning[] {
  const ids = judgeModels(config).length > 0 ? [] : queries.filter(hasAspects).map(({ id }) => `"${id}"`);
  const message = `On ${count(ids.length, 'query', 'queries')}, such as ${listOf(ids.toSorted().slice(0, NAMED))}, the rules check the literal answers and cannot check answer_must_contain, so the scores may be too high. Set models.judge and run "searchproof rescore". Answers that passed so wait in "searchproof review --queue".`;
  return ids.length > 0 ? [{ code: 'aspects_unchecked', message }] : [];
}
