import type { ReportPart } from '../part.js';

export type AnswerFields = Record<never, never>;

export const answerPart: ReportPart<AnswerFields> = async () => ({});
