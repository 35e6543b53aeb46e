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

declare module '../feature.js' {
  interface Declared {
    research: { settings: typeof settings; facts: typeof facts; detail: typeof detail; report: ResearchFields };
  }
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
