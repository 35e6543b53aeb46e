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

export function weightOf(level: Level, { complete, partial, related, irrelevant }: Weights): number {
  return { Complete: complete, Partial: partial, Related: related, Irrelevant: irrelevant }[level];
}
