export const SOURCE_STANDINGS = ['acceptable', 'secondary', 'unacceptable'] as const;
export type SourceStanding = (typeof SOURCE_STANDINGS)[number];

/** A grade with its three flags. A flag that the grader could not tell is absent. */
export interface PassageLabel {
  /** 0 to 3, or as the qrels have it. Null is unjudged. */
  grade: number | null;
  by?: 'person' | 'qrels' | 'model' | 'rules';
  statesAnswer?: boolean;
  source?: SourceStanding;
  stale?: boolean;
}

/** One hit, as graded. */
export interface GradedHit extends PassageLabel {
  /** The same for every hit that shows a grader the same passage. */
  subject: string;
  /** The same for all copies in the query's pool: one page, or near-identical text. */
  group: number;
}

/** A trial's part of its query's pool. */
export interface Grading {
  /** In the order of the hits. */
  hits: GradedHit[];
  /** Who grades this query where no person has. `people` means that nobody else can. */
  grader: 'qrels' | 'model' | 'rules' | 'people';
  /** The query is time-sensitive, and its pages' dates were looked for. */
  dated?: boolean;
  /** How many documents of each grade the qrels list and no provider returned. */
  unretrieved?: Record<string, number>;
  /** Pages that a person added to the pool. Only reports fill this in. */
  found?: { group: number; grade: number; page: string }[];
  /** Why the model left a passage of this trial unjudged. */
  fault?: string;
}

/** Where a trial's results held the answer. Ranks count from 1. */
export interface Trace {
  /** A short hash of each hit's page. */
  pages: string[];
  /** The first hit that holds the answer. Null if none does; absent if nobody could tell. */
  answerRank?: number | null;
  /** How many hits the answering model read. Absent where no model answers. */
  read?: number;
  /** A hit that the model read held the answer only past the cap on a hit's length. */
  cutRank?: number;
  /** The first hit whose page, fetched whole, holds the answer. */
  fetchedRank?: number;
  /** The first hit that is a page which the query names as its source, unless fetching showed that it lacks the answer. */
  namedRank?: number;
  /** The start of the model's answer. */
  said?: string;
  /** For an agent, `pages` are all that it read. `unreadRank`: the answer's best rank in a search, if that is below what it reads. */
  agent?: { searches: number; failed: number; unreadRank?: number };
}

export interface GradeFacts {
  /** The provider names documents and has no text, as a TREC run does. */
  idsOnly?: boolean;
  grading?: Grading;
  trace?: Trace;
}

export interface GradeDetail {
  /** For each hit: the judge's reason, the dates that graders were shown, and its name in the qrels. */
  gradeNotes?: { reason?: string; published?: string; searchedOn?: string; document?: string }[];
  /** The qrels' documents that no provider returned, with their grades. One trial of a query holds them. */
  unretrieved?: [document: string, grade: number][];
}

/** Whose fault each cause of a miss is. */
export const MISS_CAUSES = {
  call_failed: 'provider',
  not_retrieved: 'provider',
  ranked_low: 'provider',
  snippet_lacked_fact: 'provider',
  cut_off: 'ours',
  misread: 'ours',
  unknown: 'unknown',
} as const;
export type MissCause = keyof typeof MISS_CAUSES;

export interface Miss {
  cause: MissCause;
  evidence: string;
}
