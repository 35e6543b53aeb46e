import * as z from 'zod';
import { addressFor, holdingText, WITHHELD } from '../../core/facts.js';
import { pageHash } from '../../engine/judging/copies.js';

export const SOURCE_STANDINGS = ['acceptable', 'secondary', 'unacceptable'] as const;

const rank = z.number().optional();

/** A grade with its three flags. A flag that the grader could not tell is absent. */
const passageLabel = z.object({
  /** 0 to 3, or as the qrels have it. Null is unjudged. */
  grade: z.number().nullable(),
  by: z.enum(['person', 'qrels', 'model', 'rules']).optional(),
  statesAnswer: z.boolean().optional(),
  source: z.enum(SOURCE_STANDINGS).optional(),
  stale: z.boolean().optional(),
});
export type PassageLabel = z.output<typeof passageLabel>;

const gradedHit = passageLabel.extend({
  /** The same for every hit that shows a grader the same passage. */
  subject: z.string(),
  /** The same for all copies in the query's pool: one page, or near-identical text. */
  group: z.number(),
});
export type GradedHit = z.output<typeof gradedHit>;

/** A trial's part of its query's pool. */
const grading = z.object({
  /** In the order of the hits. */
  hits: z.array(gradedHit),
  /** Who grades this query where no person has. `people` means that nobody else can. */
  grader: z.enum(['qrels', 'model', 'rules', 'people']),
  /** The query is time-sensitive, and its pages' dates were looked for. */
  dated: z.boolean().optional(),
  /** A hit has the id of the query, and the qrels give it no credit. */
  ownId: z.boolean().optional(),
  /** How many documents of each grade the qrels list and no provider returned. */
  unretrieved: z.record(z.string(), z.int().min(0).max(1_000_000)).optional(),
  /** Pages that a person added to the pool. Only reports fill this in, so no stored trial has it. */
  found: z.custom<{ group: number; grade: number; page: string }[]>(() => false).optional(),
  /** Why the model left a passage of this trial unjudged. */
  fault: z.string().optional(),
});
export type Grading = z.output<typeof grading>;

/** Where a trial's results held the answer. Ranks count from 1. */
const trace = z.object({
  /** A short hash of each hit's page. */
  pages: z.array(z.string()),
  /** The first hit that holds the answer. Null if none does; absent if nobody could tell. */
  answerRank: rank.nullable(),
  /** How many hits the answering model read. Absent where no model answers. */
  read: rank,
  /** A hit that the model read held the answer only past the cap on a hit's length. */
  cutRank: rank,
  /** The first hit whose page, fetched whole, holds the answer. */
  fetchedRank: rank,
  /** The first hit that is a page which the query names as its source, unless fetching showed that it lacks the answer. */
  namedRank: rank,
  /** The start of the model's answer. */
  said: z.string().optional(),
  /** For an agent, `pages` are all that it read. `unreadRank`: the answer's best rank in a search, if that is below what it reads. */
  agent: z.object({ searches: z.number(), failed: z.number(), unreadRank: rank }).optional(),
});
export type Trace = z.output<typeof trace>;

export const facts = {
  grading: holdingText(grading, (given) => ({ ...given, fault: given.fault && WITHHELD })),
  trace: holdingText(trace, (given) => ({
    ...given,
    said: undefined,
    pages: given.pages.map((page) => pageHash({ url: addressFor(page) })),
  })),
};

const note = z.string().optional();

export const detail = {
  /** For each hit: the judge's reason, the dates that graders were shown, and its name in the qrels. */
  gradeNotes: z.array(z.object({ reason: note, published: note, searchedOn: note, document: note })),
  /** The qrels' documents that no provider returned, with their grades. One trial of a query holds them. */
  unretrieved: z.array(z.tuple([z.string(), z.number()])),
};
