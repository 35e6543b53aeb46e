import type { TrialKey, TrialSummary } from '../core/trial.js';

/** The most by which each provider's bill for one trial has exceeded its list price. The budget sets that aside too. */
export class Overcharges {
  readonly #usd = new Map<string, number>();

  observe(trials: readonly TrialSummary[]): void {
    for (const { provider, facts } of trials) {
      const { searchUsd, searchListUsd } = facts.spend;
      if (searchUsd === null || searchListUsd === null) continue;
      this.#usd.set(provider, Math.max(this.#usd.get(provider) ?? 0, searchUsd - searchListUsd));
    }
  }

  expectedUsd(keys: readonly TrialKey[]): number {
    return keys.reduce((total, { provider }) => total + (this.#usd.get(provider) ?? 0), 0);
  }
}
