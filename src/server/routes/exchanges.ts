import { type Context, Hono } from 'hono';
import type { Attempt, Exchange, Reply, TransportFault } from '../../core/exchange.js';
import { type Env, missing, withPalette } from '../context.js';

const SHOWN_BYTES = 200_000;

export interface ExchangeReply extends Omit<Exchange, 'attempt'>, Pick<Attempt, 'request' | 'startedAt' | 'latencyMs'> {
  /** `text` is the start of the body, or null if the body is not text. */
  reply: (Omit<Reply, 'body'> & { bytes: number; text: string | null; cut: boolean }) | null;
  fault: TransportFault | null;
}

async function exchangeAt({ var: { store, run } }: Context<Env>, id: string): Promise<Exchange> {
  const exchange = /^[!-~]+$/.test(id) ? await store.explore.exchange(run.id, id) : undefined;
  if (!exchange) throw missing(`Run ${run.id} has no such exchange.`);
  return exchange;
}

function readable({ body, ...rest }: Reply): ExchangeReply['reply'] {
  const start = body.subarray(0, SHOWN_BYTES);
  return {
    ...rest,
    bytes: body.length,
    text: start.includes(0) ? null : start.toString(),
    cut: body.length > SHOWN_BYTES,
  };
}

export const exchangeRoutes = new Hono<Env>()
  .get('/:id', async (context) => {
    const { attempt, ...about } = await exchangeAt(context, context.req.param('id'));
    const reply = attempt.reply && readable(attempt.reply);
    return withPalette<ExchangeReply>(context, { ...about, ...attempt, reply });
  })
  // Whatever the body claimed to be, a browser only ever saves it.
  .get('/:id/body', async (context) => {
    const { attempt } = await exchangeAt(context, context.req.param('id'));
    if (!attempt.reply) throw missing('No reply arrived.');
    return context.body(new Uint8Array(attempt.reply.body), 200, {
      'content-type': 'application/octet-stream',
      'content-disposition': 'attachment; filename="reply.txt"',
    });
  });
