import type { Decision } from '../../config/decision.js';
import { UNKNOWN } from '../metrics.js';
import type { Metric } from '../types.js';

function times({ value, low, high, n }: Metric = UNKNOWN, factor: number): Metric {
  const scaled = (amount: number | null): number | null => (amount === null ? null : amount * factor);
  return { value: scaled(value), low: scaled(low), high: scaled(high), n };
}

function failuresOf({ value, low, high, n }: Metric = UNKNOWN): Metric {
  const rest = (share: number | null): number | null => (share === null ? null : 1 - share);
  return { value: rest(value), low: rest(high), high: rest(low), n };
}

/** The sum of two figures, whose distances to their bounds add as independent errors do (Zou and Donner 2008). */
function plus(a: Metric = UNKNOWN, b: Metric): Metric {
  if (a.value === null || b.value === null) return { ...UNKNOWN, n: b.n };
  const [x, y] = [a.value, b.value];
  const bound = (side: 'low' | 'high', sign: number): number | null =>
    a[side] === null || b[side] === null ? null : x + y + sign * Math.hypot(a[side] - x, b[side] - y);
  return { value: x + y, low: bound('low', -1), high: bound('high', 1), n: b.n };
}

/** The figures of one provider that follow from the reader's settings. `score` names the metric that the pick follows. */
export function costsUnder(decision: Decision, metrics: Record<string, Metric>, score: string): Record<string, Metric> {
  const { tasks_per_month: tasks, wrong_answer_usd: worth } = decision;
  const failures = worth === undefined ? undefined : times(failuresOf(metrics[score]), worth);
  const withFailures = failures && plus(metrics.cost_per_task_usd, failures);
  return {
    ...(withFailures && { cost_with_failures_usd: withFailures }),
    ...(tasks !== undefined && {
      monthly_cost_usd: times(metrics.cost_per_task_usd, tasks),
      monthly_search_cost_usd: times(metrics.search_per_task_usd, tasks),
      ...(metrics.fetch_per_task_usd && { monthly_fetch_cost_usd: times(metrics.fetch_per_task_usd, tasks) }),
      monthly_model_cost_usd: times(metrics.model_per_task_usd, tasks),
      ...(failures && {
        monthly_failure_cost_usd: times(failures, tasks),
        monthly_cost_with_failures_usd: times(withFailures, tasks),
      }),
    }),
  };
}
