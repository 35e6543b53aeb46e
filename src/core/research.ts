export type ResearchFacts = Record<never, never>;
export type ResearchDetail = Record<never, never>;
