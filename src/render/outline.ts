import type { Report } from '../report/types.js';
import { nonEmpty, type Section } from './document.js';
import { pairsSection, slicesSection } from './sections/comparisons.js';
import { methodSection } from './sections/method.js';
import {
  costSection,
  headlineSection,
  regionsSection,
  trialsSection,
  unanswerableSection,
  warningsSection,
} from './sections/results.js';
import { boundsSection } from './sections/sample.js';
import { stoppingSection } from './sections/stopping.js';
import { monthlySection, verdictSection, worseSection } from './sections/verdict.js';

/** What a feature adds to the report's pages. */
export interface RenderFeature {
  /** A few lines that come before the verdict. */
  lead?(report: Report): Section[];
  sections?(report: Report): Section | Section[];
  /** Where they stand: right after the headline, among the other results (the default), before the method, or last. */
  sectionsAt?: 'headline' | 'results' | 'checks' | 'end';
}

/** The report's sections in reading order, without those that have nothing to say. */
export function outlineOf(features: readonly RenderFeature[], report: Report): Section[] {
  const at = (place: RenderFeature['sectionsAt']) =>
    features.flatMap(({ sections, sectionsAt = 'results' }) => (sectionsAt === place && sections) || []);
  const all = [
    ...features.flatMap(({ lead }) => lead ?? []),
    verdictSection,
    warningsSection,
    headlineSection,
    monthlySection,
    ...at('headline'),
    ...at('results'),
    boundsSection,
    unanswerableSection,
    trialsSection,
    costSection,
    regionsSection,
    stoppingSection,
    pairsSection,
    slicesSection,
    worseSection,
    ...at('checks'),
    methodSection,
    ...at('end'),
  ];
  return nonEmpty(all.flatMap((section) => section(report)));
}
