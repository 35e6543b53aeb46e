import type { ReportPart } from '../part.js';

export type HistoryFields = Record<never, never>;

export const historyPart: ReportPart<HistoryFields> = async () => ({});
