import * as z from 'zod';
import { figure } from '../../core/facts.js';
import { CLAIM_VERDICTS } from './verdicts.js';

const [text, number, flag] = [z.string(), z.number(), z.boolean()];
const span = z.object({ start: number, end: number });
const source = z.object({ url: text, title: text });
const verdict = z.enum(CLAIM_VERDICTS);

/** A page's status, or `unresolved`: a Gemini redirect link that was not followed, or no longer leads anywhere; or `unchecked`: no request was made. */
const status = z.enum(['live', 'indexed', 'dead', 'blocked', 'suspect', 'unknown', 'unresolved', 'unchecked']);
export const STATUSES = status.options;
export type CitationStatus = z.output<typeof status>;

/** One place where a text cites something. */
const mark = span.extend({
  /** An index into the cited pages; null if the marker points nowhere. */
  page: number.nullable(),
  /** The marker's number or key. A link has none. */
  label: text.optional(),
  /** The span is the cited statement itself, not a link or a marker. */
  covers: flag.optional(),
});
export type Mark = z.output<typeof mark>;

const citedPage = source.extend({
  /** Where the cited `url` led; null if it was not followed. */
  finalUrl: text.nullable(),
  status,
  /** Why it has that status. */
  reason: text,
  /** The publisher's registrable domain; null if a redirect link hides it. */
  domain: text.nullable(),
  /** How many places in the text cite it. 0 if it is only in the list of references. */
  links: number,
  /** Its `subject` in `facts.judged`, if it waits for a person. */
  subject: text.optional(),
});
export type CitedPage = z.output<typeof citedPage>;

/** `page` is an index into the cited pages. */
const passage = z.object({ page: number, text });
export type Passage = z.output<typeof passage>;

/** A sentence or a table row that states a fact. Claims never overlap, and are in the order of the text. */
const claim = span.extend({
  /** Without markup and markers. */
  text,
  /** The heading and the words before it, for reading "it" and "this". */
  context: text,
  /** False if it has no citation at all. True with no `pages` if its markers point nowhere. */
  cited: flag,
  /** Indexes into the cited pages. */
  pages: z.array(number),
  /** Null if it was not judged: it has no citation, or fell outside `research.max_claims`. */
  verdict: verdict.nullable(),
  reason: text.optional(),
  /** The judge's quotation, which was found on that page. */
  quote: passage.optional(),
  /** What the judge read. */
  passages: z.array(passage).optional(),
  /** Its `subject` in `facts.judged`. */
  subject: text.optional(),
});
export type Claim = z.output<typeof claim>;

/** A text with its citations checked. */
const check = z.object({
  /** What every span points into. */
  text,
  marks: z.array(mark),
  pages: z.array(citedPage),
  /** Read by the vendor, and not cited. */
  consulted: z.array(source),
  /** No citation has a place in the text, so each claim is checked against all the pages. */
  citedAsWhole: flag.optional(),
  cutOff: text.optional(),
  /** Null where there is no judge. */
  claims: z.array(claim).nullable(),
});
export type CitationCheck = z.output<typeof check>;

const many = z.int().min(0).max(1_000_000);

/** What a report needs of one checked text. */
const tally = z.object({
  statuses: z.partialRecord(status, many),
  verdicts: z.partialRecord(verdict, many),
  /** The status of each page that a person can decide, by its subject. */
  undecided: z.record(text, status),
  /** Absent where there is no judge. */
  backing: z
    .object({
      claims: many,
      /** Those of them that have a citation. */
      sourced: many,
      /** The judged claims none of whose pages could be read, each with the subjects of those that are not dead. */
      unread: z.array(z.object({ claim: text, pages: z.array(text) })),
    })
    .optional(),
  cutOff: flag.optional(),
  citedAsWhole: flag.optional(),
  /** The model that the vendor says wrote the report. */
  model: text.optional(),
});
export type CitationTally = z.output<typeof tally>;

export const facts = { citations: figure(tally) };
export const detail = { citations: check };
