import { InputError } from '../core/errors.js';
import { type Query, type QuerySet, WITHHELD_SET } from '../core/query.js';
import { type Retirement, type Run, type Scoring, scoredRows } from '../core/run.js';
import { count, shorten } from '../core/words.js';
import { isExpired } from '../queries/select.js';
import type { Store } from '../store/store.js';

/** The queries that a scoring covers, in the run's order, with the criteria that `set` has for them. */
export function queriesOfRun(run: Run, set: QuerySet, scoring: Pick<Scoring, 'createdAt' | 'retired'>): Query[] {
  if (set.version.endsWith(WITHHELD_SET)) throw onlyReported(run);
  return scoredRows(run.design, scoring, set.queries);
}

function onlyReported({ id }: Run): InputError {
  return new InputError(`Run ${id} came from a bundle that withholds its texts, so it can only be reported.`);
}

/** Each query as it was asked. A row that has left the set is found in an earlier version of it. */
async function askedTexts(store: Store, run: Run): Promise<Map<string, string>> {
  const scorings = await store.runs.scorings(run.id);
  const texts = new Map<string, string>();
  for (const scoring of scorings) {
    if (scoring.setVersion.endsWith(WITHHELD_SET)) throw onlyReported(run);
    if (texts.size === run.design.queryIds.length) break;
    for (const { id, query } of queriesOfRun(run, await store.sets.get(scoring.setVersion), scoring))
      texts.set(id, query);
  }
  return texts;
}

/** The run's queries that `set` no longer scores, each with the reason. Undefined if there are none. */
export async function retiredBy(store: Store, run: Run, set: QuerySet): Promise<Scoring['retired']> {
  const today = new Date().toISOString().slice(0, 10);
  const texts = await askedTexts(store, run);
  const rows = new Map(set.queries.map((query) => [query.id, query]));
  const reasons = run.design.queryIds.flatMap((id): [string, Retirement][] => {
    const row = rows.get(id);
    if (!row || row.query !== texts.get(id)) return [[id, row ? 'reworded' : 'deleted']];
    return row.tuning ? [[id, 'tuning']] : isExpired(row, today) ? [[id, 'expired']] : [];
  });
  return reasons.length > 0 ? Object.fromEntries(reasons) : undefined;
}

/** Whether any of the run's queries is left to score. */
export function leavesAny({ design }: Run, retired: Scoring['retired'] = {}): boolean {
  return Object.keys(retired).length < design.queryIds.length;
}

/** The same for a set that the user named for this run. @throws InputError if it rewords a query, or leaves none. */
export async function retiredByNamed(store: Store, run: Run, set: QuerySet): Promise<Scoring['retired']> {
  const retired = await retiredBy(store, run, set);
  const before = (await store.runs.latestScoring(run.id)).retired ?? {};
  const reworded = Object.keys(retired ?? {}).filter((id) => retired?.[id] === 'reworded' && before[id] !== 'reworded');
  const [first] = reworded;
  if (first === undefined && leavesAny(run, retired)) return retired;
  const message =
    first === undefined
      ? `None of the queries of run ${run.id} is left here: each is missing or reworded, marked tuning, or expired.`
      : `${count(reworded.length, 'query', 'queries')} of run ${run.id} ${reworded.length === 1 ? 'is' : 'are'} reworded here, such as ${first} ("${shorten((await askedTexts(store, run)).get(first) ?? '', 60)}").`;
  const fix = 'Only criteria can change after the search. Give a reworded query a new id, or start a new run.';
  throw new InputError({ file: set.source, message, fix });
}
