import type { Report } from '../report/types.js';
import type { Section } from './document.js';
import { pairsSection, slicesSection } from './sections/comparisons.js';
import { methodSection } from './sections/method.js';
import {
  costSection,
  headlineSection,
  recallSection,
  trialsSection,
  unanswerableSection,
  verdictSection,
  warningsSection,
} from './sections/results.js';

const OUTLINE: ((report: Report) => Section | Section[])[] = [
  verdictSection,
  warningsSection,
  headlineSection,
  recallSection,
  unanswerableSection,
  trialsSection,
  costSection,
  pairsSection,
  slicesSection,
  methodSection,
];

/** The report's sections in reading order, without those that have nothing to say. */
export function sectionsOf(report: Report): Section[] {
  return OUTLINE.flatMap((section) => section(report)).filter(({ blocks }) => blocks.length > 0);
}
