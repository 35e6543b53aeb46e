import { groupBy } from '../../../core/collections.js';
import { groupCopies, pageHash } from '../../../engine/judging/copies.js';
import type { RunData } from '../../../report/data.js';
import { carriedPages, type FoundPage, hasPool, pagesIn } from '../../review/index.js';
import type { Grading } from '../facts.js';
import { regrade } from './regrade.js';

/** The pages found by hand, each as it was last given. `data` must have been through `withFoundPages`. */
export const foundPages = ({ events }: RunData): FoundPage[] => pagesIn(events);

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
export async function withFoundPages(own: RunData): Promise<RunData> {
  if (!hasPool(own.scoring)) return own;
  const data = { ...own, events: [...own.events, ...(await carriedPages(own))] };
  const found = new Map<string, Grading['found']>();
  for (const [queryId, pages] of groupBy(foundPages(data), (page) => page.queryId))
    found.set(queryId, await placeInPool(data, queryId, pages));
  if (found.size === 0) return data;
  return {
    ...data,
    trials: regrade(data, (grading, id) => (found.has(id) ? { ...grading, found: found.get(id) } : grading)),
  };
}
