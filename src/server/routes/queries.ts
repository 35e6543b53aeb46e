import { Hono } from 'hono';
import * as z from 'zod';
import { TRIAL_STATES } from '../../core/trial.js';
import { type Env, missing, parametersOf, withPalette } from '../context.js';
import { evidenceOn, type QueryEvidence } from '../explore/query.js';

export interface QueryReply extends QueryEvidence {
  /** Its neighbours under the same filter. */
  previous?: string;
  next?: string;
}

const text = z.string().max(1000).optional();
const place = z.coerce.number().int().min(1).default(1);
const filtering = z.object({
  provider: text,
  state: z.enum(TRIAL_STATES).optional(),
  outcome: z.enum(['right', 'partly', 'wrong', 'missed']).optional(),
  cause: text,
  region: text,
  count: text,
  metric: text,
  among: z.enum(['answerable', 'unanswerable']).optional(),
  either: z.stringbool().optional(),
  field: text,
  value: text,
  better: text,
  worse: text,
  search: text,
  sort: z.enum(['slowest', 'split']).optional(),
});

export const queryRoutes = new Hono<Env>()
  .get('/queries', async (context) => {
    const { page, ...filter } = parametersOf(context, filtering.extend({ page: place }));
    const { snapshots, run } = context.var;
    const { index } = await snapshots.of(run);
    return withPalette(context, await index.list(filter, page));
  })
  // An id may hold slashes or be "..", so it cannot be part of a path.
  .get('/query', async (context) => {
    const { id, pass, ...filter } = parametersOf(context, filtering.extend({ id: z.string(), pass: place }));
    const { snapshots, run } = context.var;
    const { data, index } = await snapshots.of(run);
    const query = data.queries.get(id);
    if (!query) throw missing(`Run ${run.id} has no query "${id}".`);
    return withPalette<QueryReply>(context, {
      ...(await evidenceOn(data, query, index.trialsOf(id), pass - 1)),
      ...(await index.neighbours(id, filter)),
    });
  });
