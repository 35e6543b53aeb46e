import type { Feature } from '../feature.js';
import { detail, facts } from './facts.js';
import { type Comparisons, comparePart } from './report/part.js';
import { compareSection } from './report/sections.js';
import { endings } from './report/tally.js';
import { comparisons } from './review.js';
import { settings } from './settings.js';
import { compareOutputs } from './stage.js';

export { reasonSections } from './report/reasons.js';
export { compareSetting, wouldCompare } from './settings.js';
export { byCriteria } from './stage.js';

declare module '../feature.js' {
  interface Declared {
    compare: {
      settings: typeof settings;
      facts: typeof facts;
      detail: typeof detail;
      report: { comparisons: Comparisons };
    };
  }
}

/** A judge, or a person, compares two providers' outputs. It needs no gold. */
export const compare: Feature = {
  settings,
  facts,
  detail,
  order: 45,
  stage: compareOutputs,
  report: comparePart,
  sections: compareSection,
  sectionsAt: 'headline',
  tallies: [endings],
  reviewKinds: [comparisons],
  exportFields:
    () =>
    ({ facts: { duels }, detail: { duelReasons } }) =>
      duels
        ? { comparisons: duels.map(({ rival, result }, at) => ({ rival, result, reasons: duelReasons?.[at] })) }
        : {},
};
