import { amended, type RunData, readRun } from '../../../report/data.js';
import { diffData } from '../diff/diff.js';
import { earlierRuns } from '../diff/earlier.js';
import type { RunDiff } from '../diff/types.js';
import { type Gate, gateOn } from './gate.js';
import { type Limits, recordedLimits } from './limits.js';

/** What `diff --json` prints. The first run of a store has a gate, and no base. */
export type Comparison = { gate: Gate } & (RunDiff | { format_version: 1; base: null; regressions: [] });

/** A run's gate, and how it differs from its base. If no earlier run passed, the differences are from the one before it. */
export async function compare(
  next: RunData,
  named?: RunData,
  limits: Limits = recordedLimits(next),
): Promise<Comparison> {
  const { registry, store, run } = next;
  let { gate, base } = await gateOn(next, limits, named);
  const before = base ? undefined : (await earlierRuns(store, run).next()).value;
  if (before) base = await amended(await readRun(registry, store, before));
  return base ? { ...diffData(base, next), gate } : { format_version: 1, base: null, regressions: [], gate };
}
