import { Hono } from 'hono';
import * as z from 'zod';
import { trialFilter } from '../../report/filter.js';
import { type Env, missing, parametersOf, withPalette } from '../context.js';
import { evidenceOn, type QueryEvidence } from '../explore/query.js';

export interface QueryReply extends QueryEvidence {
  /** Its neighbours under the same filter. */
  previous?: string;
  next?: string;
}

const place = z.coerce.number().int().min(1).default(1);

export const queryRoutes = new Hono<Env>()
  .get('/queries', async (context) => {
    const { page, ...filter } = parametersOf(context, trialFilter.extend({ page: place }));
    const { snapshots, run } = context.var;
    const { index } = await snapshots.of(run);
    return withPalette(context, await index.list(filter, page));
  })
  // An id may hold slashes or be "..", so it cannot be part of a path.
  .get('/query', async (context) => {
    const { id, pass, ...filter } = parametersOf(context, trialFilter.extend({ id: z.string(), pass: place }));
    const { snapshots, run } = context.var;
    const { data, index } = await snapshots.of(run);
    const query = data.queries.get(id);
    if (!query) throw missing(`Run ${run.id} has no query "${id}".`);
    return withPalette<QueryReply>(context, {
      ...(await evidenceOn(data, query, index.trialsOf(id), pass - 1)),
      ...(await index.neighbours(id, filter)),
    });
  });
