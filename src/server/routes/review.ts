import { type Context, Hono } from 'hono';
import * as z from 'zod';
import { oncePer } from '../../core/collections.js';
import type { Query } from '../../core/query.js';
import { Review } from '../../features/review/desk.js';
import { addFoundPage, type FoundPage, hasPool, listFoundPages } from '../../features/review/found-pages.js';
import {
  type BlindItem,
  mark,
  type ReviewProgress,
  type Rubric,
  type Sitting,
  sitting,
  type Undone,
} from '../../features/review/types.js';
import type { RunData } from '../../report/data.js';
import { bodyOf, type Env, missing, parametersOf } from '../context.js';

// These replies are all that the grading page loads. None may name a provider or hold a machine's grade.

export interface RubricsReply {
  rubrics: Rubric[];
  /** Whether the run has a pool to add pages to. */
  pooled: boolean;
}

export interface TurnReply {
  item: BlindItem | null;
  /** The item's. */
  query: Pick<Query, 'id' | 'query'> | null;
  progress: ReviewProgress;
}

/** The turn is that of the item that came back, if one did. */
export interface UndoReply extends TurnReply {
  undone: Undone | null;
}

export interface PagesReply {
  pages: (Omit<FoundPage, 'title'> & { query: string })[];
  /** The first of those that a page can be added to. Any other takes one on its own page. */
  queries: Pick<Query, 'id' | 'query'>[];
}

const MOST_QUERIES = 1000;

const name = z.string().max(200);
const posted = sitting.strict();

const found = z.strictObject({
  grader: name,
  queryId: z.string().optional(),
  /** In place of `queryId`, any item of the query. */
  subject: name.optional(),
  url: z.string().max(4000),
  text: z.string().optional(),
  grade: z.number().optional(),
});

const reviewOn = oncePer((data: RunData) => new Review(data));
const dataOf = ({ var: { snapshots, run } }: Context<Env>): Promise<RunData> => snapshots.unlabelled(run);
const reviewOf = (context: Context<Env>): Promise<Review> => dataOf(context).then(reviewOn);

async function turn(review: Review, who: Sitting): Promise<TurnReply> {
  const [item = null] = await review.next(who);
  const query = item && review.queryOf(who.kind, item.subject);
  return { item, query: query ? { id: query.id, query: query.query } : null, progress: await review.progress(who) };
}

export const reviewRoutes = new Hono<Env>()
  .get('/', async (context) => {
    const data = await dataOf(context);
    return context.json({ rubrics: reviewOn(data).rubrics(), pooled: hasPool(data.scoring) } satisfies RubricsReply);
  })
  .get('/next', async (context) => {
    const who = parametersOf(context, sitting.extend({ ungraded: z.stringbool().optional() }));
    return context.json(await turn(await reviewOf(context), who));
  })
  .post('/marks', async (context) => {
    const { mark: given, ...who } = await bodyOf(context, posted.extend({ mark }));
    const review = await reviewOf(context);
    await review.record(who, [given]);
    return context.json(await turn(review, { ...who, subject: undefined }));
  })
  .get('/pages', async (context) => {
    const { query: only } = parametersOf(context, z.object({ query: z.string().optional() }));
    const data = await dataOf(context);
    const pages = (await listFoundPages(data)).filter(({ queryId }) => (only ?? queryId) === queryId);
    const offered = only === undefined ? [...data.queries.values()].slice(0, MOST_QUERIES) : [];
    return context.json({
      pages: pages.map(({ title: _, ...page }) => ({ ...page, query: data.queries.get(page.queryId)?.query ?? '' })),
      queries: offered.map(({ id, query }) => ({ id, query: query.slice(0, 200) })),
    } satisfies PagesReply);
  })
  .post('/pages', async (context) => {
    const { subject, ...page } = await bodyOf(context, found);
    const { store, run } = context.var;
    const { trials } = await dataOf(context);
    const { queryId = trials.find(({ facts }) => facts.judged?.some((it) => it.subject === subject))?.queryId } = page;
    if (queryId === undefined) throw missing(`Run ${run.id} has no such item. It may have been rescored.`);
    await addFoundPage(store, run, { ...page, queryId });
    return context.json({});
  })
  .post('/undo', async (context) => {
    const who = await bodyOf(context, posted);
    const review = await reviewOf(context);
    const undone = await review.undo(who);
    const back = undone && 'mark' in undone && { kind: undone.kind, pile: undone.pile, subject: undone.mark.subject };
    return context.json({ ...(await turn(review, { ...who, ...back })), undone } satisfies UndoReply);
  });
