export type GradeFacts = Record<never, never>;
export type GradeDetail = Record<never, never>;
