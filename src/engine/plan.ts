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
  /** The top of the range, where an agent decides how many calls it makes. */
  most?: { calls: number; usd: number | null };
}

/** What the first trials say about all of a command's. Its amounts leave out what has no known price. */
export interface Forecast {
  /** How many were measured. */
  trials: number;
  /** Those trials included. */
  usd: number;
  allPriced: boolean;
  secondsLeft: number;
  /** What the approved plan gave as likely. */
  estimatedUsd: number;
  /** It needs approval again. */
  farAbove: boolean;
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
  /** The top of the range, where it has one. */
  most?: { usd: number | null };
  /** Only when approval is asked for again, after the first trials. `usd` is then the forecast. */
  forecast?: Forecast;
  budgetUsd: number | null;
  /** What the run that goes on has already spent of that budget. */
  spentUsd?: number;
  /** Some call costs money, or may. */
  paid: boolean;
  warnings: Warning[];
}

export function costsMoney({ usd, mayCharge }: Pick<Estimate, 'usd' | 'mayCharge'>): boolean {
  return usd === null ? mayCharge : usd > 0;
}

/** Adds up estimates. @throws InputError if there is a budget and a price is unknown. */
export function totalCalls(
  estimates: Iterable<Estimate>,
  budgetUsd: number | undefined,
): Pick<Plan, 'calls' | 'usd' | 'most' | 'budgetUsd' | 'paid'> {
  const totals = new Map<string, PlannedCalls>();
  const fixes = new Set<string>();
  let paid = false;
  for (const { target, purpose, calls, usd, worstUsd, mayCharge, priceFix, most } of estimates) {
    const total = memo(totals, `${purpose} ${target}`, (): PlannedCalls => ({ target, purpose, calls: 0, usd: 0 }));
    if (most || total.most) {
      const [before, more] = [total.most ?? total, most ?? { calls, usd }];
      total.most = { calls: before.calls + more.calls, usd: sumKnown([before.usd, more.usd]) };
    }
    total.calls += calls;
    total.usd = sumKnown([total.usd, usd]);
    paid ||= costsMoney({ usd, mayCharge });
    if (worstUsd === null) fixes.add(priceFix);
  }
  if (budgetUsd !== undefined && fixes.size > 0) {
    throw new InputError(
      [...fixes].map((fix) => ({ message: 'budget_usd cannot be kept while a price is unknown.', fix })),
    );
  }
  const calls = [...totals.values()];
  const range = calls.some(({ most }) => most) && {
    most: { usd: sumKnown(calls.map((planned) => (planned.most ?? planned).usd)) },
  };
  return { calls, usd: sumKnown(calls.map(({ usd }) => usd)), ...range, budgetUsd: budgetUsd ?? null, paid };
}
