import * as z from 'zod';
import { CLAIM_VERDICTS } from '../core/research.js';
import { TRIAL_STATES, type Trial } from '../core/trial.js';
import { LEVELS } from '../features/cards/facts.js';
import { SOURCE_STANDINGS } from '../features/grades/facts.js';
import { scope } from './shapes.js';

const [text, number, flag] = [z.string(), z.number(), z.boolean()];
const [maybeText, maybeNumber, maybeFlag] = [text.optional(), number.optional(), flag.optional()];
const amount = number.nullable();
const tally = z.int().min(0).max(1_000_000);
const pair = z.tuple([number, number]);
const status = z.enum(['live', 'indexed', 'dead', 'blocked', 'suspect', 'unknown', 'unresolved', 'unchecked']);
const verdict = z.enum(CLAIM_VERDICTS);
const votes = z.array(text.nullable()).optional();

const grading = z.object({
  hits: z.array(
    z.object({
      grade: amount,
      by: z.enum(['person', 'qrels', 'model', 'rules']).optional(),
      statesAnswer: maybeFlag,
      source: z.enum(SOURCE_STANDINGS).optional(),
      stale: maybeFlag,
      subject: text,
      group: number,
    }),
  ),
  grader: z.enum(['qrels', 'model', 'rules', 'people']),
  dated: maybeFlag,
  unretrieved: z.record(text, tally).optional(),
  found: z.undefined().optional(),
  fault: maybeText,
});

const facts = z.object({
  measures: z.record(text.regex(/^[a-z][\w@]*$/), z.union([number, pair])),
  latenciesMs: z.array(number),
  spend: z.object({
    searchUsd: amount,
    searchListUsd: amount,
    answerUsd: amount,
    billed: maybeFlag,
    credits: maybeNumber,
  }),
  ...z
    .object({
      failure: z.object({
        kind: z.enum(['bad_key', 'no_credit', 'throttled', 'timeout', 'unavailable', 'refused', 'unreadable']),
        message: text,
      }),
      judged: z.array(z.object({ kind: text, subject: text, label: text.nullable(), votes, queued: maybeFlag })),
      ungraded: text,
      retried: flag,
      droppedHits: number,
      pooled: flag,
      declined: flag,
      foundNothing: flag,
      answerBasis: z.enum(['gold', 'card', 'evidence']),
      leaks: z.array(z.object({ rank: number, url: text, sign: z.enum(['dataset_page', 'question_with_answer']) })),
      recallAgreement: pair,
      grading,
      trace: z.object({
        pages: z.array(text),
        answerRank: amount.optional(),
        said: maybeText,
        agent: z.object({ searches: number, failed: number, unreadRank: maybeNumber }).optional(),
        idsOnly: maybeFlag,
        ...z.object({ read: number, cutRank: number, fetchedRank: number, namedRank: number }).partial().shape,
      }),
      citations: z.object({
        statuses: z.partialRecord(status, tally),
        verdicts: z.partialRecord(verdict, tally),
        undecided: z.record(text, status),
        cutOff: maybeFlag,
        citedAsWhole: maybeFlag,
        model: maybeText,
      }),
      level: z.enum(LEVELS),
      card: text,
      ages: z.array(number),
    })
    .partial().shape,
});

const agent = z.object({
  transcript: z.array(
    z.discriminatedUnion('kind', [
      z.object({
        kind: z.literal('model'),
        text,
        calls: z.array(z.unknown()),
        latency_ms: number,
        input_tokens: amount,
        output_tokens: amount,
      }),
      z.object({
        kind: z.literal('search'),
        objective: text,
        latency_ms: number,
        urls: z.array(text),
        failure: maybeText,
      }),
    ]),
  ),
  answer: text.nullable(),
  fault: maybeText,
  taskMs: number,
  wallMs: number,
  tokens: amount,
  usd: amount,
});

const span = { start: number, end: number };
const source = z.object({ url: text, title: text });
const passage = z.object({ page: number, text });
const citations = z.object({
  text,
  marks: z.array(z.object({ ...span, page: amount, label: maybeText, covers: maybeFlag })),
  pages: z.array(
    source.extend({
      finalUrl: text.nullable(),
      status,
      reason: text,
      domain: text.nullable(),
      links: number,
      subject: maybeText,
    }),
  ),
  consulted: z.array(source),
  citedAsWhole: maybeFlag,
  cutOff: maybeText,
  claims: z
    .array(
      z.object({
        ...span,
        text,
        context: text,
        cited: flag,
        pages: z.array(number),
        verdict: verdict.nullable(),
        reason: maybeText,
        quote: passage.optional(),
        passages: z.array(passage).optional(),
        subject: maybeText,
      }),
    )
    .nullable(),
});

const detail = z.object({
  hits: z.array(source.extend({ text, date: text.nullable(), id: maybeText })),
  ...z
    .object({
      answer: text,
      answerRank: amount,
      answerReason: text,
      agent,
      gradeNotes: z.array(z.object({ reason: text, published: text, searchedOn: text, document: text }).partial()),
      unretrieved: z.array(z.tuple([text, number])),
      citations,
      card: text,
      levelReason: text,
      checks: z.array(z.object({ question: text, met: flag })),
      sources: text,
      published: z.array(z.object({ date: text, source: text }).nullable()),
    })
    .partial().shape,
});

export const trialShape: z.ZodType<Trial> = z.object({
  ...scope,
  state: z.enum(TRIAL_STATES),
  score: number.min(0).max(1).nullable(),
  facts,
  detail,
});
