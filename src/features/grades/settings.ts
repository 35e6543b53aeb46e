import * as z from 'zod';
import { affecting } from '../../config/affects.js';
import { flag, whole } from '../../config/values.js';

export const settings = {
  grade_results: affecting('scores', flag.default(false).describe('Grade every pooled result from 0 to 3.'), {
    described: true,
  }),
  qrels: affecting(
    'scores',
    z.string().optional().describe('Grades made elsewhere, as TREC or BEIR qrels. Implies graded results.'),
    { described: true, portable: false },
  ),
  relevant_grade: affecting(
    'scores',
    whole(1, 100).optional().describe('The lowest grade that counts as a hit. By default 3.'),
    { described: true },
  ),
  stale_after_days: affecting(
    'scores',
    whole(1, 36_500)
      .default(365)
      .describe('For a time-sensitive query, a page that was published longer ago is flagged as stale.'),
    { described: true },
  ),
};

export function gradesResults({ grade_results, qrels }: { grade_results: boolean; qrels?: string }): boolean {
  return grade_results || qrels !== undefined;
}
