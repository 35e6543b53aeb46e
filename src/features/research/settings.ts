import * as z from 'zod';
import { affecting } from '../../config/affects.js';
import { flag, numeric, whole } from '../../config/values.js';

export const settings = {
  check_citations: affecting(
    'scores',
    flag.default(false).describe('Check the citations in the answers of lookup and agent.'),
    { described: true },
  ),
  research: affecting(
    'scores',
    z
      .strictObject({
        timeout_minutes: numeric(z.number().positive().max(1440))
          .default(90)
          .describe('How long one research job may take.'),
        max_claims: whole(1, 10_000)
          .default(100)
          .describe('The most cited claims that are judged in one report. Beyond it they are sampled.'),
        follow_gemini_links: flag
          .default(false)
          .describe("Follow Gemini's redirect links. Google's terms restrict this."),
      })
      .prefault({})
      .describe('Limits of the research protocol.'),
    { described: true },
  ),
};
