import type { ReportPart } from '../part.js';

export type CardFields = Record<never, never>;

export const cardPart: ReportPart<CardFields> = async () => ({});
