import * as z from 'zod';
import { figure, holdingText, WITHHELD } from './facts.js';

const [text, number, flag] = [z.string(), z.number(), z.boolean()];
const amount = number.nullable();

/** What every trial has. */
export const constantFacts = {
  /** By metric name. A pair is a count and its base, to be pooled over queries. A metric that is undefined for this trial is absent. */
  measures: figure(z.record(text.regex(/^[a-z][\w@]*$/), z.union([number, z.tuple([number, number])]))),
  /** Of each search that succeeded. */
  latenciesMs: figure(z.array(number)),
  /** `null` is unknown. */
  spend: figure(
    z.object({
      /** Billed where the reply says so, else at list price. */
      searchUsd: amount,
      searchListUsd: amount,
      answerUsd: amount,
      /** Only where an agent can fetch pages. */
      fetchUsd: amount.optional(),
      /** A reply gave its own figure. */
      billed: flag.optional(),
      credits: number.optional(),
      /** Of the answering model, where its replies count them. */
      tokens: z.object({ input: number, output: number }).optional(),
    }),
  ),
};

/** One judged thing in a trial, with the machine's label as it stood before any person's. */
const judged = z.object({
  /** Such as `answer` or `passage`. */
  kind: text,
  /** A hash of what a person would be shown. It is the same for every provider, judge and run. */
  subject: text,
  /** Null where no machine gave one. */
  label: text.nullable(),
  /** Each judge's label, where there is a panel. */
  votes: z.array(text.nullable()).optional(),
  /** It waits for a person, whatever the sample. */
  queued: flag.optional(),
});

const failure = z.object({
  kind: z.enum(['bad_key', 'no_credit', 'throttled', 'timeout', 'unavailable', 'refused', 'unreadable', 'too_long']),
  message: text,
  fix: text.optional(),
});

/** The facts that belong to no one feature. */
export const sharedFacts = {
  /** The provider's failure, also where the trial is ungraded. */
  failure: holdingText(failure, ({ kind }) => ({ kind, message: WITHHELD })),
  /** The things in it that a judge labelled or a person could. */
  judged: figure(z.array(judged)),
  /** Why it is ungraded. */
  ungraded: holdingText(text, (why) => why && WITHHELD),
  /** Where a part of it could not be checked: its score if all of that is wrong, and if all is right. */
  range: figure(z.tuple([number, number])),
  /** It ended in an error at first, and was asked again with `--retry-errors`. */
  retried: figure(flag),
  /** Results that were malformed and left out. */
  droppedHits: figure(number),
  /** The provider names documents and has no text, as a TREC run does. */
  idsOnly: figure(flag),
  /** False while it waits for the steps that need all providers' trials of the query. */
  pooled: figure(flag),
};

export const sharedDetail = {
  hits: z.array(z.object({ url: text, title: text, text, date: text.nullable(), id: text.optional() })),
  answer: text.optional(),
  /** From 1: the first hit that holds the answer. */
  answerRank: amount.optional(),
};
