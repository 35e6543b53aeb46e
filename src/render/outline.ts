import type { Report } from '../report/types.js';
import type { Section } from './document.js';
import { answerSections } from './sections/answers.js';
import { cardSections } from './sections/cards.js';
import { pairsSection, slicesSection } from './sections/comparisons.js';
import { gradeSections } from './sections/grades.js';
import { historySections } from './sections/history.js';
import { methodSection } from './sections/method.js';
import { peopleSections } from './sections/people.js';
import { researchSections } from './sections/research.js';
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
  peopleSections,
  methodSection,
  historySections,
];

/** The report's sections in reading order, without those that have nothing to say. */
export function sectionsOf(report: Report): Section[] {
  return OUTLINE.flatMap((section) => section(report)).filter(({ blocks }) => blocks.length > 0);
}
