import { resolve } from 'node:path';
import * as z from 'zod';
import { defineKind } from './provider.js';
import { savedReports } from './research/saved.js';
import { savedResults } from './saved-results.js';

/** Results or reports that were collected elsewhere. */
export const file = defineKind({
  use: 'file',
  modes: [],
  settings: { path: z.string().describe('Saved results, or for the research protocol saved reports.') },
  create: ({ name }, { path }, { folder, reports }) =>
    reports ? savedReports(resolve(folder, path)) : savedResults(resolve(folder, path), name),
});
