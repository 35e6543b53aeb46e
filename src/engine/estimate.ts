import type { Purpose } from '../core/exchange.js';

/** The calls that one trial is expected to make to one provider or model. */
export interface Estimate {
  /** The provider's or the model's name. */
  target: string;
  purpose: Purpose;
  calls: number;
  /** The likely cost of those calls; null if the price is unknown. */
  usd: number | null;
  /** What the budget sets aside for them before the query starts. */
  worstUsd: number | null;
  /** False where an unknown price need not be confirmed. */
  mayCharge: boolean;
  /** The setting that would make an unknown price known. */
  priceFix: string;
  /** The top of the range, where the number of calls is only a guess. */
  most?: Pick<Estimate, 'calls' | 'usd'>;
}
