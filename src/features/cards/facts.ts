/** Worst first. */
export const LEVELS = ['Irrelevant', 'Related', 'Partial', 'Complete'] as const;
export type Level = (typeof LEVELS)[number];
export type Weights = Record<Lowercase<Level>, number>;

export const TEMPORAL_INTENTS = ['time-sensitive', 'historical', 'evergreen'] as const;
export type TemporalIntent = (typeof TEMPORAL_INTENTS)[number];

/** What a response to one query is held against. The three lists are yes/no questions. */
export interface Card {
  intent: string;
  /** YYYY-MM-DD; null if the card gives no date that can be read. */
  asOf: string | null;
  temporalIntent?: TemporalIntent;
  answerable?: string;
  falsePremise?: string;
  referenceAnswer?: string;
  completeness: string[];
  partialness: string[];
  irrelevance: string[];
  /** What the research found, each with its sources. */
  facts: string[];
  /** Whatever else it says. */
  notes?: string;
}

export interface CardFacts {
  /** Absent where the provider failed or nobody gave one. */
  level?: Level;
  /** A hash of the card that the answer was held against. */
  card?: string;
  /** The age in days of each hit whose page gives a date. */
  ages?: number[];
}

export interface CardDetail {
  /** The card that the answer was held against, as text: the row's, or a person's correction of it. */
  card?: string;
  levelReason?: string;
  /** The card's questions as the judge answered them, where it did. */
  checks?: { question: string; met: boolean }[];
  /** What the judge was told of the results' dates, for a recency-aware query. */
  sources?: string;
  /** For each hit, its page's own date and where that was found. Absent if the pages were not read. */
  published?: ({ date: string; source: string } | null)[];
}

export function weightOf(level: Level, { complete, partial, related, irrelevant }: Weights): number {
  return { Complete: complete, Partial: partial, Related: related, Irrelevant: irrelevant }[level];
}
