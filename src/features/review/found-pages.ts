import * as z from 'zod';
import { groupBy } from '../../core/collections.js';
import { InputError } from '../../core/errors.js';
import { digest } from '../../core/json.js';
import { goesStale, type Query } from '../../core/query.js';
import type { Run, RunEvent, Scoring } from '../../core/run.js';
import { pageOf } from '../../engine/judging/copies.js';
import type { RunData } from '../../report/data.js';
import type { Store } from '../../store/store.js';
import { addEntries, type Entry, notUndone, peoplesEntries } from './labels.js';
import { graderName } from './marks.js';

// A page that a person found is stored as a judgment, so that it holds in every run of its query and can be undone.
// A run sees it as an event, which is also the form that bundles and the stores of version 1 have.

export const FOUND_PAGE = 'found_page';

const foundPage = z.object({
  queryId: z.string(),
  url: z.url({ protocol: /^https?$/, error: "Give the page's whole address, starting with http:// or https://." }),
  grader: z.string({ error: 'Name who found the page.' }).trim().min(1, 'Name who found the page.'),
  grade: z.literal([0, 1, 2, 3], { error: 'A grade is 0, 1, 2 or 3.' }).default(3),
  title: z.string().default(''),
  text: z.string().default(''),
});

export type FoundPage = z.output<typeof foundPage>;

/** A run, with the queries that it asked by id. */
type Asked = Pick<RunData, 'store' | 'run' | 'queries'>;

export const hasPool = ({ method }: Scoring): boolean => method.relevant_grade !== undefined;

/** What was found for a query whose answer changes holds in its own run alone, as its grades do. */
function subjectOf(row: Query, runId: string): string {
  return digest([FOUND_PAGE, row.query, goesStale(row) ? runId : null]);
}

export async function askedIn(store: Store, run: Run): Promise<Asked> {
  const { queries } = await store.sets.get((await store.runs.latestScoring(run.id)).setVersion);
  const ids = new Set(run.design.queryIds);
  return { store, run, queries: new Map(queries.flatMap((query) => (ids.has(query.id) ? [[query.id, query]] : []))) };
}

/** Gives the ids that a page's query has in this run. */
export function queryFinder({ run, queries }: Asked): (page: Pick<Entry, 'runId' | 'queryId' | 'subject'>) => string[] {
  let bySubject: Map<string, Query[]> | undefined;
  return ({ runId, queryId, subject }) => {
    if (runId === run.id) return [queryId];
    bySubject ??= groupBy(queries.values(), (query) => subjectOf(query, run.id));
    return (bySubject.get(subject) ?? []).map(({ id }) => id);
  };
}

/** The pages for this run's queries that are not among its own events, as events. */
export async function carriedPages(asked: Asked): Promise<RunEvent[]> {
  const { store, run } = asked;
  const idsOf = queryFinder(asked);
  const events: RunEvent[] = [];
  const carry = (from: Parameters<typeof idsOf>[0], page: Omit<FoundPage, 'queryId'>, at: number): void => {
    for (const queryId of idsOf(from))
      events.push({ runId: run.id, scoringId: null, kind: FOUND_PAGE, data: { ...page, queryId }, at });
  };
  for (const { act, judge, ...entry } of notUndone(await peoplesEntries(store, run, FOUND_PAGE)))
    if (act.action === 'add_page') carry(entry, foundPage.parse({ ...act.page, queryId: '', grader: judge }), entry.at);

  for (const runId of await store.runs.withEvents(FOUND_PAGE)) {
    const [other, own] = runId === run.id ? [] : [await store.runs.get(runId), await store.runs.events(runId)];
    // What came in a bundle holds for its own run alone, as its labels do.
    if (!other || !own || own.some(({ kind }) => kind === 'imported')) continue;
    const { queries } = await askedIn(store, other);
    for (const { kind, data, at } of own) {
      const page = kind === FOUND_PAGE ? foundPage.safeParse(data).data : undefined;
      const query = page && queries.get(page.queryId);
      if (page && query) carry({ runId, queryId: query.id, subject: subjectOf(query, runId) }, page, at);
    }
  }
  return events;
}

/** The pages that these events add, each as it was last given. */
export function pagesIn(events: RunEvent[]): FoundPage[] {
  const all = events
    .toSorted((a, b) => a.at - b.at)
    .flatMap(({ kind, data }) => (kind === FOUND_PAGE && foundPage.safeParse(data).data) || []);
  const latest = new Map(all.map((page) => [`${page.queryId}\n${pageOf(page)}`, page]));
  return [...latest.values()].filter(({ grade }) => grade > 0);
}

/** All the pages that people have added for this run's queries. */
export async function listFoundPages(asked: Asked): Promise<FoundPage[]> {
  return pagesIn([...(await asked.store.runs.events(asked.run.id)), ...(await carriedPages(asked))]);
}

/**
 * Adds a page that a person found by hand to a query's pool, with their grade. With its `text`, copies
 * at other addresses are recognised. Adding a page again replaces it, and grade 0 takes it out of the figures.
 */
export async function addFoundPage(
  store: Store,
  run: Run,
  given: Pick<FoundPage, 'queryId' | 'url' | 'grader'> & { grade?: number; title?: string; text?: string },
): Promise<void> {
  const { data, error } = foundPage.safeParse(given);
  if (!data) throw new InputError(error.issues.map(({ message }) => ({ message })));
  const { queryId, grader, ...page } = data;
  const asked = await askedIn(store, run);
  const query = asked.queries.get(queryId);
  if (!query) throw new InputError(`Run ${run.id} has no query with the id "${queryId}".`);
  if (!hasPool(await store.runs.latestScoring(run.id)))
    throw new InputError(`Run ${run.id} has no pool. Set "grade_results: true" and run "searchproof rescore".`);
  const isSame = (other: FoundPage): boolean => other.queryId === queryId && pageOf(other) === pageOf(page);
  if (page.grade === 0 && !(await listFoundPages(asked)).some(isSame))
    throw new InputError(`Nobody has added ${page.url} to query ${queryId}, so there is nothing to take out.`);
  const subject = subjectOf(query, run.id);
  const act = { action: 'add_page', page, guidelines: 'none' } as const;
  await addEntries(store, run, graderName(grader), [{ kind: FOUND_PAGE, subject, queryId, act }]);
}
