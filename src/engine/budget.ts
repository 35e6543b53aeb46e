import { Pending } from '../core/errors.js';
import type { Intent } from '../core/exchange.js';
import { dollars } from '../core/words.js';

/** Gives back what a call did not use of its reservation. Null: it was never sent. */
export type Settle = (chargedUsd: number | null) => void;

/** Guards a run's `budget_usd`. */
export interface Budget {
  /** Sets money aside for one query's calls to all providers. @throws Pending at the cap. */
  admit(queryId: string, usd: number): Promise<void>;
  release(queryId: string): void;
  /** Reserves one call's worst case, from its query's share first. @throws Pending at the cap. */
  reserve(intent: Intent): Promise<Settle>;
}

export const ROUNDING = 1e-9;

export function overBudget(capUsd: number): Pending {
  return new Pending(
    'budget',
    `The budget of ${dollars(capUsd)} is used up. Raise budget_usd and run the same command to go on.`,
  );
}

/** The budget of a run that one process makes. */
export class LocalBudget implements Budget {
  #freeUsd: number;
  #inFlight = 0;
  readonly #shares = new Map<string, number>();
  readonly #waiting: (() => void)[] = [];

  constructor(
    private readonly capUsd: number,
    chargedUsd: number,
  ) {
    this.#freeUsd = capUsd - chargedUsd;
  }

  async admit(queryId: string, usd: number): Promise<void> {
    await this.#until(
      () => usd === 0 || usd <= this.#freeUsd + ROUNDING,
      () => this.#shares.size + this.#inFlight > 0,
      () => {
        this.#freeUsd -= usd;
        this.#shares.set(queryId, usd);
      },
    );
  }

  release(queryId: string): void {
    this.#freeUsd += this.#shares.get(queryId) ?? 0;
    this.#shares.delete(queryId);
    this.#wake();
  }

  async reserve({ queryId, reservedUsd: usd }: Intent): Promise<Settle> {
    const fits = (): boolean => usd === 0 || usd <= (this.#shares.get(queryId) ?? 0) + this.#freeUsd + ROUNDING;
    await this.#until(
      fits,
      () => this.#inFlight > 0,
      () => {
        this.#move(queryId, -usd);
        this.#inFlight++;
      },
    );
    return (chargedUsd) => {
      this.#move(queryId, usd - (chargedUsd ?? 0));
      this.#inFlight--;
      this.#wake();
    };
  }

  /** Adds to a query's share, or takes from it. What the share cannot cover comes from the free money. */
  #move(queryId: string, usd: number): void {
    const share = this.#shares.get(queryId);
    if (share !== undefined) this.#shares.set(queryId, Math.max(0, share + usd));
    this.#freeUsd += share === undefined ? usd : Math.min(0, share + usd);
  }

  /** Takes money once it fits, waiting only while work under way may still give some back. */
  async #until(fits: () => boolean, mayGrow: () => boolean, take: () => void): Promise<void> {
    while (!fits()) {
      if (!mayGrow()) throw overBudget(this.capUsd);
      await new Promise<void>((wake) => this.#waiting.push(wake));
    }
    take();
  }

  #wake(): void {
    for (const wake of this.#waiting.splice(0)) wake();
  }
}
