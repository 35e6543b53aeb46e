import * as z from 'zod';
import { figure } from '../../core/facts.js';
import type { Feature } from '../feature.js';
import { dated, medianAges } from './report.js';

export { DATE_METHOD, datePages } from './dates.js';

const facts = {
  /** The age in days of each hit whose page gives a date. */
  ages: figure(z.array(z.number())),
};
const detail = {
  /** For each hit, its page's own date and where that was found. Absent if the pages were not read. */
  published: z.array(z.object({ date: z.string(), source: z.string() }).nullable()),
};

declare module '../feature.js' {
  interface Declared {
    dates: { facts: typeof facts; detail: typeof detail };
  }
}

/** How old the results are, by the dates on their own pages. */
export const dates: Feature = {
  facts,
  detail,
  tallies: [dated],
  report: async (data) => ({ metrics: medianAges(data) }),
};
