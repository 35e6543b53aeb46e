import * as z from 'zod';

const amount = z.number().nullable();

/** One entry of a transcript, as `export` writes it. */
const step = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('model'),
    text: z.string(),
    /** The input of each call that it made, also of those past the limit. */
    calls: z.array(z.unknown()),
    latency_ms: z.number(),
    input_tokens: amount,
    output_tokens: amount,
  }),
  z.object({
    kind: z.literal('search'),
    objective: z.string(),
    latency_ms: z.number(),
    urls: z.array(z.string()),
    failure: z.string().optional(),
  }),
]);
export type AgentStep = z.output<typeof step>;

/** What an agent did for one query. A rescore reads it in place of running the agent. */
const agent = z.object({
  transcript: z.array(step),
  /** Empty if it gave none; null if it broke down. */
  answer: z.string().nullable(),
  /** Why it broke down. */
  fault: z.string().optional(),
  /** Time spent on models and searches, without our own queueing. For the user's own agent, wall time. */
  taskMs: z.number(),
  /** From its first call to the end of its last. */
  wallMs: z.number(),
  tokens: amount,
  usd: amount,
});
export type AgentRecord = z.output<typeof agent>;

export const detail = { agent };
