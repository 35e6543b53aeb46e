export type CardFacts = Record<never, never>;
export type CardDetail = Record<never, never>;
