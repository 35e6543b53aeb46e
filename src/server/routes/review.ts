import { type Context, Hono } from 'hono';
import * as z from 'zod';
import { addFoundPage } from '../../features/grades/report/found.js';
import { Review } from '../../features/review/desk.js';
import { type BlindItem, PILES, type ReviewProgress, type Rubric, type Sitting } from '../../features/review/types.js';
import type { RunData } from '../../report/data.js';
import { bodyOf, type Env, missing, parametersOf } from '../context.js';

// These replies are all that the grading page loads. None may name a provider or hold a machine's grade.

export interface RubricsReply {
  rubrics: Rubric[];
}

export interface TurnReply {
  item: BlindItem | null;
  progress: ReviewProgress;
}

const name = z.string().max(200);
const sitting = z.object({ grader: name, kind: name.optional(), pile: z.enum(PILES).optional() });
const mark = z.strictObject({
  subject: name,
  value: name.nullable(),
  flags: z.record(name, name).optional(),
  text: z.string().optional(),
});
const posted = sitting.extend({ ungraded: z.boolean().optional() }).strict();

const found = z.strictObject({
  grader: name,
  /** Of any item of the query. */
  subject: name,
  url: z.string().max(4000),
  text: z.string().optional(),
  grade: z.number().optional(),
});

const reviews = new WeakMap<RunData, Review>();

async function reviewOf({ var: { snapshots, run } }: Context<Env>): Promise<Review> {
  const data = await snapshots.unlabelled(run);
  const review = reviews.get(data) ?? new Review(data);
  reviews.set(data, review);
  return review;
}

async function turn(review: Review, who: Sitting): Promise<TurnReply> {
  const [item = null] = await review.next(who);
  return { item, progress: await review.progress(who) };
}

export const reviewRoutes = new Hono<Env>()
  .get('/', async (context) => context.json({ rubrics: (await reviewOf(context)).rubrics() } satisfies RubricsReply))
  .get('/next', async (context) => {
    const who = parametersOf(context, sitting.extend({ ungraded: z.stringbool().optional() }));
    return context.json(await turn(await reviewOf(context), who));
  })
  .post('/marks', async (context) => {
    const { mark: given, ...who } = await bodyOf(context, posted.extend({ mark }));
    const review = await reviewOf(context);
    await review.record(who, [given]);
    return context.json(await turn(review, who));
  })
  .post('/pages', async (context) => {
    const { subject, ...page } = await bodyOf(context, found);
    const { store, snapshots, run } = context.var;
    const { trials } = await snapshots.unlabelled(run);
    const trial = trials.find(({ facts }) => facts.judged?.some((judged) => judged.subject === subject));
    if (!trial) throw missing(`Run ${run.id} has no such item. It may have been rescored.`);
    await addFoundPage(store, run, { ...page, queryId: trial.queryId });
    return context.json({});
  })
  .post('/undo', async (context) => {
    const who = await bodyOf(context, posted);
    const review = await reviewOf(context);
    await review.undo(who);
    return context.json(await turn(review, who));
  });
