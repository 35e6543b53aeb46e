import { isMade, perProvider } from '../../../core/trial.js';
import { count, dollars, duration, percent } from '../../../core/words.js';
import { nameOf } from '../../../report/catalog.js';
import type { RunData } from '../../../report/data.js';
import { frameOf } from '../../../report/frame.js';
import { measuredMetrics } from '../../../report/metrics.js';
import { headlineTrials } from '../../../report/scores.js';
import { diffData, notCompared } from '../diff/diff.js';
import type { ProviderDiff, RunDiff } from '../diff/types.js';
import { gapIn, missingGrades } from './gaps.js';
import type { Limits } from './limits.js';

/** One reason why a gate did not pass. */
export interface Finding {
  outcome: 'regressed' | 'could_not_tell';
  provider: string;
  message: string;
}

/** A run to hold some providers against: the `base`, the `level` that they started from, or one that the user `named`. */
export interface Reference {
  data: RunData;
  role: 'base' | 'level' | 'named';
  providers: string[];
}

/** The level is a second test of the same run, so it must be surer than the first. */
export const LEVEL_ALPHA = 0.01;
/** Failing this often is an outage, with or without a run to compare with. */
const OUTAGE = 0.5;
/** A smaller rise of the wait is noise. */
const NOTICED_MS = 20;

const SINCE_LEVEL = 'the accepted level.';

/** A baseline searches nothing, so the floor and the limits, which are meant for vendors, leave it alone. */
const searches = ({ providers }: RunData, name: string): boolean =>
  providers.some((it) => it.name === name && !it.baseline);

const regressed = (provider: string, cause: string): Finding => ({
  outcome: 'regressed',
  provider,
  message: `${provider}: ${cause}`,
});
export const untold = (provider: string, cause: string): Finding => ({
  ...regressed(provider, cause),
  outcome: 'could_not_tell',
});

function overLimits({ name, metrics }: ProviderDiff, limits: Limits): Finding[] {
  const watched = [
    ['wait_p50_ms', limits.max_wait_rise_percent, duration, NOTICED_MS],
    ['wait_p95_ms', limits.max_wait_rise_percent, duration, NOTICED_MS],
    ['cost_per_query_usd', limits.max_cost_rise_percent, dollars, 1e-12],
  ] as const;
  return watched.flatMap(([metric, most, format, least]) => {
    const { base = null, next = null } = metrics[metric] ?? {};
    if (most === undefined) return [];
    if (base === null || next === null)
      return untold(name, `${nameOf(metric)} is unknown, so its limit cannot be checked.`);
    if (next <= base * (1 + most / 100 + 1e-9) || next - base < least) return [];
    return regressed(
      name,
      `${nameOf(metric)} rose from ${format(base)} to ${format(next)}, past the limit of ${most}%.`,
    );
  });
}

function drops({ providers, regressions }: RunDiff, { role, providers: names }: Reference): Finding[] {
  const isSure = (name: string): boolean =>
    role !== 'level' || (providers.find((it) => it.name === name)?.score?.p_adjusted ?? 0) < LEVEL_ALPHA;
  return regressions.flatMap((it) =>
    names.includes(it.provider) && isSure(it.provider) ? { outcome: 'regressed', ...it } : [],
  );
}

/** Why a comparison that showed no drop could not have shown one. */
function blindSpot(diff: RunDiff, { data, role }: Reference, name: string): string | undefined {
  const row = diff.providers.find((it) => it.name === name);
  if (role === 'named' && data.run.createdAt > diff.next.created_at)
    return `the base, ${data.run.id}, is the later run. Name the earlier one first.`;
  const gap = row && role === 'named' && gapIn(data, row.base_name, missingGrades(data));
  if (gap) return `the base run has ${gap}`;
  // Across series a gate chooses its own base, and compares what it can.
  if (!row?.score && (role === 'named' || diff.same_series) && (row || diff.providers.length === 0))
    return notCompared(diff);
  const { base = 0, next = 0 } = row?.metrics.error_rate ?? {};
  if (diff.notes.some(({ code }) => code === 'failures_left_out') && (next ?? 0) - (base ?? 0) > 0.05)
    return `failed calls rose from ${percent(base)} to ${percent(next)}, and the changed timeout or retries may be the cause.`;
  return undefined;
}

function against(reference: Reference, next: RunData, worst: RunData, limits: Limits): Finding[] {
  const { data, role, providers } = reference;
  const diff = diffData(data, next);
  const dropped = drops(diff, reference);
  const mayHave = worst === next ? [] : drops(diffData(data, worst), reference);
  const steady = providers.filter((name) => !dropped.some(({ provider }) => provider === name));
  // With wholly new queries a series begins, and there is no rise to measure.
  const limited = role === 'named' || diff.queries.shared > 0 ? providers.filter((name) => searches(next, name)) : [];
  const findings = [
    ...dropped,
    ...diff.providers.filter(({ name }) => limited.includes(name)).flatMap((row) => overLimits(row, limits)),
    ...steady.flatMap((name) => {
      const hidden =
        mayHave.some(({ provider }) => provider === name) && 'it has dropped if its ungraded trials are wrong.';
      const cause = blindSpot(diff, reference, name) ?? hidden;
      return cause ? untold(name, cause) : [];
    }),
  ];
  const since = role === 'level' ? ` That is since ${data.run.id}, ${SINCE_LEVEL}` : ` The base is ${data.run.id}.`;
  return findings.map((finding) => ({ ...finding, message: finding.message + since }));
}

function belowFloor(data: RunData, floor: number | undefined, name: string): string | undefined {
  if (floor === undefined || !searches(data, name)) return undefined;
  const { headline } = data.scoring;
  const { value = null } =
    measuredMetrics(headlineTrials(data).get(name) ?? [], headline, 0, false, frameOf(data))[headline] ?? {};
  return value !== null && value * 100 < floor - 1e-9
    ? `${nameOf(headline)} is ${percent(value)}, below the floor of ${floor}%`
    : undefined;
}

/** All that speaks against these providers of a run, by itself and against the references. */
export function findingsOn(next: RunData, names: string[], references: Reference[], limits: Limits): Finding[] {
  const missing = missingGrades(next);
  const allWrong = next.trials.map((trial) => (missing.has(trial) ? { ...trial, score: 0 } : trial));
  const worst = missing.size > 0 ? { ...next, trials: allWrong } : next;
  const compared = perProvider(references.flatMap((it) => against(it, next, worst, limits)));
  return names.flatMap((name) => {
    const found = compared.get(name) ?? [];
    const recent = found.filter(({ message }) => !message.endsWith(SINCE_LEVEL));
    const all = recent.some(({ outcome }) => outcome === 'regressed') ? recent : found;
    const drop = all.filter(({ outcome }) => outcome === 'regressed');
    const made = next.trials.filter((trial) => trial.provider === name && isMade(trial));
    const failures = made.flatMap(({ facts }) => facts.failure ?? []);
    if (drop.length === 0 && failures.length > 0 && failures.length >= OUTAGE * made.length)
      return regressed(
        name,
        `it failed in ${failures.length} of ${count(made.length, 'trial')}. ${failures[0]?.message}`,
      );
    const gap = gapIn(next, name, missing);
    if (gap) return [untold(name, gap), ...drop];
    const [low, mayBeLow] = [next, worst].map((data) => belowFloor(data, limits.min_score_percent, name));
    if (low) return [regressed(name, `${low}.`), ...all];
    return mayBeLow ? [...all, untold(name, `${mayBeLow}, if its ungraded trials are wrong.`)] : all;
  });
}
