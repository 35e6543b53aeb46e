import { memo, sumKnown } from '../core/collections.js';
import { InputError } from '../core/errors.js';
import type { Purpose } from '../core/exchange.js';
import type { Warning } from '../core/run.js';
import type { Estimate } from './stage.js';

/** The calls planned for one provider or model. */
export interface PlannedCalls {
  target: string;
  purpose: Purpose;
  calls: number;
  /** Null if the price is unknown. */
  usd: number | null;
}

/** What a command is about to do. */
export interface Plan {
  /** The run that goes on, or null for a new one. */
  continues: string | null;
  protocol: string;
  queries: number;
  /** Those that are left to do. */
  trials: number;
  calls: PlannedCalls[];
  /** The likely total; null if a price is unknown. */
  usd: number | null;
  budgetUsd: number | null;
  /** Some call costs money, or may. */
  paid: boolean;
  warnings: Warning[];
}

/** Adds up estimates. @throws InputError if there is a budget and a price is unknown. */
export function totalCalls(
  estimates: Iterable<Estimate>,
  budgetUsd: number | undefined,
): Pick<Plan, 'calls' | 'usd' | 'budgetUsd' | 'paid'> {
  const totals = new Map<string, PlannedCalls>();
  const fixes = new Set<string>();
  let paid = false;
  for (const { target, purpose, calls, usd, worstUsd, mayCharge, priceFix } of estimates) {
    const total = memo(totals, `${purpose} ${target}`, (): PlannedCalls => ({ target, purpose, calls: 0, usd: 0 }));
    total.calls += calls;
    total.usd = sumKnown([total.usd, usd]);
    paid ||= usd === null ? mayCharge : usd > 0;
    if (worstUsd === null) fixes.add(priceFix);
  }
  if (budgetUsd !== undefined && fixes.size > 0) {
    throw new InputError(
      [...fixes].map((fix) => ({ message: 'budget_usd cannot be kept while a price is unknown.', fix })),
    );
  }
  const calls = [...totals.values()];
  return { calls, usd: sumKnown(calls.map(({ usd }) => usd)), budgetUsd: budgetUsd ?? null, paid };
}
