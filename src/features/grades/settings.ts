import * as z from 'zod';
import { flag, whole } from '../../config/values.js';

export const gradingSettings = {
  grade_results: flag.default(false).describe('Grade every pooled result from 0 to 3.'),
  qrels: z.string().optional().describe('Grades made elsewhere, as TREC or BEIR qrels. Implies graded results.'),
  relevant_grade: whole(1, 100).optional().describe('The lowest grade that counts as a hit. By default 3.'),
  stale_after_days: whole(1, 36_500)
    .default(365)
    .describe('For a time-sensitive query, a page that was published longer ago is flagged as stale.'),
};

export function gradesResults(settings: { grade_results: boolean; qrels?: string }): boolean {
  return settings.grade_results || settings.qrels !== undefined;
}
