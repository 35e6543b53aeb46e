import * as z from 'zod';
import { groupBy } from '../../../core/collections.js';
import { InputError } from '../../../core/errors.js';
import type { Run } from '../../../core/run.js';
import { groupCopies, pageHash, pageOf } from '../../../engine/judging/copies.js';
import type { RunData } from '../../../report/data.js';
import type { Store } from '../../../store/store.js';
import type { Grading } from '../facts.js';
import { regrade } from './regrade.js';

const foundPage = z.object({
  queryId: z.string(),
  url: z.url({ protocol: /^https?$/, error: "Give the page's whole address, starting with http:// or https://." }),
  grader: z.string({ error: 'Name who found the page.' }).trim().min(1, 'Name who found the page.'),
  grade: z.literal([0, 1, 2, 3], { error: 'A grade is 0, 1, 2 or 3.' }).default(3),
  title: z.string().default(''),
  text: z.string().default(''),
});

export type FoundPage = z.output<typeof foundPage>;

/**
 * Adds a page that a person found by hand to a query's pool, with their grade. With its `text`, copies
 * at other addresses are recognised. Adding a page again replaces it, and grade 0 takes it out of the figures.
 */
export async function addFoundPage(
  store: Store,
  run: Run,
  page: Pick<FoundPage, 'queryId' | 'url' | 'grader'> & { grade?: number; title?: string; text?: string },
): Promise<void> {
  const { data, error } = foundPage.safeParse(page);
  if (!data) throw new InputError(error.issues.map(({ message }) => ({ message })));
  if (!run.design.queryIds.includes(data.queryId))
    throw new InputError(`Run ${run.id} has no query with the id "${data.queryId}".`);
  if ((await store.runs.latestScoring(run.id)).method.relevant_grade === undefined)
    throw new InputError(`Run ${run.id} has no pool. Set "grade_results: true" and run "searchproof rescore".`);
  await store.runs.addEvent({ runId: run.id, scoringId: null, kind: 'found_page', data, at: Date.now() });
}

/** The pages found by hand, each as it was last given. */
export function foundPages({ events }: RunData): FoundPage[] {
  const all = events.flatMap(({ kind, data }) => (kind === 'found_page' && foundPage.safeParse(data).data) || []);
  return [...new Map(all.map((page) => [`${page.queryId}\n${pageOf(page)}`, page])).values()].filter(
    ({ grade }) => grade > 0,
  );
}

/** A found page that a provider also returned joins that hit's group, so that it counts once. */
async function placeInPool(data: RunData, queryId: string, pages: FoundPage[]): Promise<Grading['found']> {
  const trials = await data.store.trials.ofQueries(data.scoring.id, [queryId]);
  const hits = trials
    .flatMap(({ facts, detail }) =>
      (facts.grading?.hits ?? []).map(({ group }, index) => ({ url: '', text: '', ...detail.hits[index], group })),
    )
    .sort((a, b) => a.group - b.group);
  const copies = groupCopies([...hits, ...pages]);
  return pages.map((page, index) => {
    const first = copies[hits.length + index] ?? 0;
    return { group: hits[first]?.group ?? -1 - first, grade: page.grade, page: pageHash(page) };
  });
}

/** The run's data with the pages that people found in its pools. */
export async function withFoundPages(data: RunData): Promise<RunData> {
  const found = new Map<string, Grading['found']>();
  for (const [queryId, pages] of groupBy(foundPages(data), (page) => page.queryId))
    found.set(queryId, await placeInPool(data, queryId, pages));
  if (found.size === 0) return data;
  return {
    ...data,
    trials: regrade(data, (grading, id) => (found.has(id) ? { ...grading, found: found.get(id) } : grading)),
  };
}
