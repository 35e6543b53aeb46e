import * as z from 'zod';

const amount = z.number().nullable();

const modelStep = z.object({
  kind: z.literal('model'),
  text: z.string(),
  /** The input of each call that it made, also of those past the limit. */
  calls: z.array(z.unknown()),
  latency_ms: z.number(),
  input_tokens: amount,
  output_tokens: amount,
  usd: amount.optional(),
  /** The conversation had outgrown the context, and was shortened before this turn. */
  shortened: z.boolean().optional(),
});

const toolStep = z.object({
  /** The tool's name. */
  kind: z.string(),
  /** What the tool was given: the words of a search, or the address of a page. */
  objective: z.string(),
  latency_ms: z.number(),
  urls: z.array(z.string()),
  failure: z.string().optional(),
});
export type ModelStep = z.output<typeof modelStep>;
export type ToolStep = z.output<typeof toolStep>;

/** What an agent did for one query. A rescore reads it in place of running the agent. */
const agent = z.object({
  /** As `export` writes it. */
  transcript: z.array(z.union([modelStep, toolStep])),
  /** Empty if it gave none; null if it broke down. */
  answer: z.string().nullable(),
  /** Why it broke down, or gave no answer. */
  fault: z.string().optional(),
  /** Time spent on models and searches, without our own queueing. For the user's own agent, wall time. */
  taskMs: z.number(),
  /** From its first call to the end of its last. */
  wallMs: z.number(),
  tokens: amount,
  usd: amount,
  /** How often the conversation outgrew the model's context. */
  overflows: z.number().optional(),
});
export type AgentRecord = z.output<typeof agent>;

/** What this scoring makes of each tool's step in the transcript. */
const toolCalls = z.array(
  z.object({
    usd: amount,
    /** The places of what the agent read in the trial's hits, from 0. */
    hits: z.array(z.number()),
    /** From 1: the first of those that held the answer, as far as the agent read it. */
    answerRank: z.number().optional(),
  }),
);

export const detail = { agent, toolCalls };
