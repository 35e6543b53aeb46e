import type * as z from 'zod';
import type { judgment } from './stored.js';

/** One label by one judge. Judgments are added, never overwritten. */
export type Judgment = z.output<typeof judgment>;
