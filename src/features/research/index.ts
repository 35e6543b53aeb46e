import type { FactsOf, FieldsOf } from '../../core/facts.js';
import type { Feature } from '../feature.js';
import { detail, facts } from './facts.js';
import { type ResearchFields, researchPart } from './report/part.js';
import { researchSections } from './report/sections.js';
import { claims, pages } from './report/tallies.js';
import { researchKinds } from './review.js';
import { settings } from './settings.js';

export { checkAnswerCitations } from './citing.js';
export { estimateClaims, judgeClaim } from './claims.js';
export { checkReport, judgeReport, researchHeadline, withoutCitations, writeReport } from './research.js';

declare module '../../config/schema.js' {
  interface Settings extends FieldsOf<typeof settings> {}
}
declare module '../../core/trial.js' {
  interface TrialFacts extends FactsOf<typeof facts> {}
  interface TrialDetail extends Partial<FieldsOf<typeof detail>> {}
}
declare module '../../report/types.js' {
  interface Report extends Partial<ResearchFields> {}
}

/** Deep-research jobs, and the checking of any text's citations. */
export const research: Feature = {
  settings,
  facts,
  detail,
  order: 30,
  report: researchPart,
  sections: researchSections,
  sectionsAt: 'headline',
  tallies: [claims, pages],
  reviewKinds: researchKinds,
};
