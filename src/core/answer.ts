export type AnswerFacts = Record<never, never>;
export type AnswerDetail = Record<never, never>;
