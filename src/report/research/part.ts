import type { ReportPart } from '../part.js';

export type ResearchFields = Record<never, never>;

export const researchPart: ReportPart<ResearchFields> = async () => ({});
