import type { Warning } from '../core/run.js';
import type { RunData } from './data.js';
import type { Metric, Report } from './types.js';

/** What one feature adds to the report. */
export interface Addition<Fields> {
  fields?: Fields;
  /** By provider, then by metric. What a trial measures needs no entry here. */
  metrics?: Record<string, Record<string, Metric>>;
  warnings?: Warning[];
}

export type ReportPart<Fields> = (data: RunData, soFar: Report) => Promise<Addition<Fields>>;
