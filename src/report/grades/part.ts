import type { ReportPart } from '../part.js';

export type GradeFields = Record<never, never>;

export const gradePart: ReportPart<GradeFields> = async () => ({});
