import type { Run } from '../core/run.js';
import { diffData } from '../features/history/diff/diff.js';
import type { RunDiff } from '../features/history/diff/types.js';
import { loadReportData } from '../protocols/composed.js';
import type { Store } from '../store/store.js';

/** Compares the latest scorings of two runs, with people's labels applied. */
export async function diffRuns(store: Store, base: Run, next: Run): Promise<RunDiff> {
  return diffData(await loadReportData(store, base), await loadReportData(store, next));
}
