import { depthIn } from '../../engine/rows.js';
import type { Feature } from '../feature.js';
import { type TuningFields, tuningPart } from './part.js';
import { tuningSections, winnerSection } from './sections.js';

declare module '../feature.js' {
  interface Declared {
    tuning: { report: TuningFields };
  }
}

/** Rows with settings of their own, and what a race among them found. */
export const tuning: Feature = {
  stage: {
    // Runs whose ranks are scored to different depths must not share a series.
    async describe(setup) {
      const depth = depthIn(setup);
      return { method: depth === setup.config.settings.results ? {} : { most_results: depth } };
    },
  },
  report: tuningPart,
  lead: winnerSection,
  sections: tuningSections,
  sectionsAt: 'headline',
  unverifiable: ({ tuning }) =>
    tuning !== undefined && 'Which setups the race dropped and when, and which it sent on to be confirmed.',
};
