import type { PageStatus } from './page.js';

/** A place in a text, in UTF-16 units as JavaScript counts them. The end is exclusive. */
export interface Span {
  start: number;
  end: number;
}

export interface Source {
  url: string;
  title: string;
}

/** A report as its vendor gave it. Every provider and every saved file gives this one shape. */
export interface Draft {
  text: string;
  /** Stretches of the text that the vendor says rest on a source. */
  spans?: (Span & Source)[];
  /** What markers such as [3] stand for, where the list is not in the text. One that no marker names was only consulted. */
  numbered?: (Source & { label: string })[];
  /** Cited for the report as a whole. Where the text places citations itself, these were only consulted. */
  unplaced?: Source[];
  consulted?: Source[];
  /** Why it ends early. */
  cutOff?: string;
  /** The model that the vendor says wrote it. */
  model?: string;
}

/** One place where a text cites something. */
export interface Mark extends Span {
  /** An index into the cited pages; null if the marker points nowhere. */
  page: number | null;
  /** The marker's number or key. A link has none. */
  label?: string;
  /** The span is the cited statement itself, not a link or a marker. */
  covers?: boolean;
}

/** `unresolved`: a Gemini redirect link that was not followed, or no longer leads anywhere. `unchecked`: no request was made. */
export type CitationStatus = PageStatus | 'unresolved' | 'unchecked';

export interface CitedPage extends Source {
  /** Where the cited `url` led; null if it was not followed. */
  finalUrl: string | null;
  status: CitationStatus;
  /** Why it has that status. */
  reason: string;
  /** The publisher's registrable domain; null if a redirect link hides it. */
  domain: string | null;
  /** How many places in the text cite it. 0 if it is only in the list of references. */
  links: number;
  /** Its `subject` in `facts.judged`, if it waits for a person. */
  subject?: string;
}

/** Worst first. */
export const CLAIM_VERDICTS = [
  'contradicted',
  'not_found',
  'could_not_check',
  'partly_supported',
  'supported',
] as const;
export type ClaimVerdict = (typeof CLAIM_VERDICTS)[number];

export interface Passage {
  /** An index into the cited pages. */
  page: number;
  text: string;
}

/** A sentence or a table row that states a fact. Claims never overlap, and are in the order of the text. */
export interface Claim extends Span {
  /** Without markup and markers. */
  text: string;
  /** The heading and the words before it, for reading "it" and "this". */
  context: string;
  /** False if it has no citation at all. True with no `pages` if its markers point nowhere. */
  cited: boolean;
  /** Indexes into the cited pages. */
  pages: number[];
  /** Null if it was not judged: it has no citation, or fell outside `research.max_claims`. */
  verdict: ClaimVerdict | null;
  reason?: string;
  /** The judge's quotation, which was found on that page. */
  quote?: Passage;
  /** What the judge read. */
  passages?: Passage[];
  /** Its `subject` in `facts.judged`. */
  subject?: string;
}

/** A text with its citations checked. */
export interface CitationCheck {
  /** What every span points into. */
  text: string;
  marks: Mark[];
  pages: CitedPage[];
  /** Read by the vendor, and not cited. */
  consulted: Source[];
  /** No citation has a place in the text, so each claim is checked against all the pages. */
  citedAsWhole?: boolean;
  cutOff?: string;
  /** Null where there is no judge. */
  claims: Claim[] | null;
}

/** What a report needs of one checked text. */
export interface CitationTally {
  statuses: Partial<Record<CitationStatus, number>>;
  verdicts: Partial<Record<ClaimVerdict, number>>;
  /** The status of each page that a person can decide, by its subject. */
  undecided: Record<string, CitationStatus>;
  cutOff?: boolean;
  citedAsWhole?: boolean;
  /** The model that the vendor says wrote the report. */
  model?: string;
}

export interface ResearchFacts {
  citations?: CitationTally;
}

export interface ResearchDetail {
  citations?: CitationCheck;
}
