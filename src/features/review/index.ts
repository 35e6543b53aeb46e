import type { Feature } from '../feature.js';
import { decidedBy } from './decided-by.js';
import { guidelines } from './guidelines.js';
import type { ReviewKind } from './kind.js';
import { withHumanLabels } from './report/overrides.js';
import { reviewPart } from './report/part.js';
import { reviewSections } from './report/sections.js';
import { comparedLabels, randomLabels } from './report/tally.js';
import type { ReviewFields } from './report/types.js';
import { settings } from './settings.js';

export { carriedPages, type FoundPage, hasPool, pagesIn } from './found-pages.js';
export { readGuidelines } from './guidelines.js';
export type { Exhibit, ReviewKind } from './kind.js';
export { entriesIn, type HumanLabel, labelThatCounts, opinionsOf, standing } from './labels.js';
export { type Agreement, agreementOf, shareOf } from './report/agreement.js';
export type { KindReport } from './report/types.js';

declare module '../../report/data.js' {
  interface DataFeature {
    /** The things of this feature that people can grade. */
    reviewKinds?: ReviewKind[];
  }
}
declare module '../feature.js' {
  interface Declared {
    review: { settings: typeof settings; report: ReviewFields };
  }
}

/** Blind grading by people, whose labels check the judges and replace theirs. */
export const review: Feature = {
  settings,
  order: 80,
  exportFields: (data) => (trial) => ({ decided_by: decidedBy(data, trial) }),
  stage: guidelines,
  amend: withHumanLabels,
  report: reviewPart,
  sections: reviewSections,
  tallies: [comparedLabels, randomLabels],
  sectionsAt: 'checks',
};
