import type { ReportPart } from '../part.js';

export type PeopleFields = Record<never, never>;

export const peoplePart: ReportPart<PeopleFields> = async () => ({});
