import type { Feature } from '../feature.js';
import { churnTrials } from './churn.js';
import { comparedTrials } from './diff/tally.js';
import { recordLimits, settings } from './gate/limits.js';
import { type HistoryFields, historyPart } from './part.js';
import { policyTrials } from './policies/tally.js';
import { historySections } from './sections.js';

declare module '../feature.js' {
  interface Declared {
    history: { settings: typeof settings; report: HistoryFields };
  }
}

/** What other runs say, ways to use two providers, and how far to trust the report. */
export const history: Feature = {
  settings,
  stage: recordLimits,
  order: 90,
  report: historyPart,
  sections: historySections,
  tallies: [policyTrials, comparedTrials, churnTrials],
  sectionsAt: 'end',
};
