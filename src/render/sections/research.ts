import type { Report } from '../../report/types.js';
import type { Section } from '../document.js';

export function researchSections(_report: Report): Section[] {
  return [];
}
