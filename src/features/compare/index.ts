import type { FactsOf, FieldsOf } from '../../core/facts.js';
import type { Feature } from '../feature.js';
import { detail, facts } from './facts.js';
import { type Comparisons, comparePart } from './report/part.js';
import { compareSection } from './report/sections.js';
import { endings } from './report/tally.js';
import { comparisons } from './review.js';
import { settings } from './settings.js';
import { compareOutputs } from './stage.js';

export { compareSetting, wouldCompare } from './settings.js';
export { byCriteria } from './stage.js';

declare module '../../config/schema.js' {
  interface Settings extends FieldsOf<typeof settings> {}
}
declare module '../../core/trial.js' {
  interface TrialFacts extends FactsOf<typeof facts> {}
  interface TrialDetail extends Partial<FieldsOf<typeof detail>> {}
}
declare module '../../report/types.js' {
  interface Report {
    comparisons?: Comparisons;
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
