import { answerSections } from '../features/answers/report/sections.js';
import { cardSections } from '../features/cards/report/sections.js';
import { gradeSections } from '../features/grades/report/sections.js';
import { historySections } from '../features/history/sections.js';
import { researchSections } from '../features/research/report/sections.js';
import { reviewSections } from '../features/review/report/sections.js';
import type { Report } from '../report/types.js';
import type { Section } from './document.js';
import { pairsSection, slicesSection } from './sections/comparisons.js';
import { methodSection } from './sections/method.js';
import {
  costSection,
  headlineSection,
  recallSection,
  regionsSection,
  trialsSection,
  unanswerableSection,
  verdictSection,
  warningsSection,
} from './sections/results.js';
import { stoppingSection } from './sections/stopping.js';

const OUTLINE: ((report: Report) => Section | Section[])[] = [
  verdictSection,
  warningsSection,
  headlineSection,
  cardSections,
  researchSections,
  recallSection,
  answerSections,
  gradeSections,
  unanswerableSection,
  trialsSection,
  costSection,
  regionsSection,
  stoppingSection,
  pairsSection,
  slicesSection,
  reviewSections,
  methodSection,
  historySections,
];

/** The report's sections in reading order, without those that have nothing to say. */
export function sectionsOf(report: Report): Section[] {
  return OUTLINE.flatMap((section) => section(report)).filter(({ blocks }) => blocks.length > 0);
}
