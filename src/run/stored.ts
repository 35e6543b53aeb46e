import { InputError } from '../core/errors.js';
import { type Query, type QuerySet, WITHHELD_SET } from '../core/query.js';
import type { Run } from '../core/run.js';
import { count, shorten } from '../core/words.js';

/** The run's queries, in its order, with the criteria that `set` has for them. Their texts must be those that were asked. */
export function queriesOfRun(run: Run, asked: QuerySet, set: QuerySet = asked): Query[] {
  if (asked.version.endsWith(WITHHELD_SET))
    throw new InputError(`Run ${run.id} came from a bundle that withholds its texts, so it can only be reported.`);
  const texts = new Map(asked.queries.map(({ id, query }) => [id, query]));
  const rows = new Map(set.queries.map((query) => [query.id, query]));
  const changed = run.design.queryIds.filter((id) => rows.get(id)?.query !== texts.get(id));
  const [first] = changed;
  if (first !== undefined) {
    throw new InputError({
      file: set.source,
      message: `${count(changed.length, 'query', 'queries')} of run ${run.id} ${changed.length === 1 ? 'is' : 'are'} missing or reworded here, such as ${first} ("${shorten(texts.get(first) ?? '', 60)}").`,
      fix: 'Only criteria can change after the search; for other queries, start a new run.',
    });
  }
  return run.design.queryIds.flatMap((id) => rows.get(id) ?? []);
}
