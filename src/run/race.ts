import { groupBy, memo } from '../core/collections.js';
import type { EarlyStop, ProviderRecord } from '../core/run.js';
import { FEWEST_QUERIES } from '../report/verdict.js';
import { decisiveWealth, Gambler } from '../stats/betting.js';

type Runner = Pick<ProviderRecord, 'name' | 'band' | 'baseline'>;

/** Decides, query by query in the shuffled order, which providers need not be asked any more. */
export class Race {
  readonly #duels = new Map<string, { gambler: Gambler; n: number; lead: number }>();

  /** `stops` are those already decided. New ones are added to it. */
  constructor(
    private readonly runners: readonly Runner[],
    readonly stops: EarlyStop[],
  ) {}

  /**
   * Takes each provider's score on the query at `position`, and gives whether anyone was stopped.
   * The queries before position `through` may be under way, so a stop takes effect there.
   */
  observe(scores: ReadonlyMap<string, number>, position: number, through: number): boolean {
    for (const [a, first] of scores) {
      for (const [b, second] of scores) {
        const duel = this.#duel(a, b);
        duel.gambler.observe(first - second);
        duel.lead += first - second;
        duel.n++;
      }
    }
    const before = this.stops.length;
    const stop = (provider: string, behind: string | null): number =>
      this.stops.push({ provider, behind, after: position + 1, through });
    const running = (): Runner[] =>
      this.runners.filter(({ name }) => !this.stops.some((it) => it.provider === name && it.after <= position + 1));
    const fresh = ({ name }: Runner): boolean => !this.stops.some(({ provider }) => provider === name);

    let open = false;
    for (const band of groupBy(
      running().filter(({ baseline }) => !baseline),
      (runner) => runner.band,
    ).values()) {
      const leader = band.reduce((best, runner) => (this.#duel(runner.name, best.name).lead > 0 ? runner : best));
      const beaten = band.filter((runner) => {
        const { gambler, n } = this.#duel(leader.name, runner.name);
        return n >= FEWEST_QUERIES && gambler.peak >= decisiveWealth(this.runners.length);
      });
      for (const { name } of beaten.filter(fresh)) stop(name, leader.name);
      if (band.length - beaten.length > 1) open = true;
      else if (band.length > 1 && fresh(leader)) stop(leader.name, null);
    }
    // Baselines, and providers alone in their band, run for as long as anything is being decided.
    if (!open && this.stops.length > before) for (const { name } of running().filter(fresh)) stop(name, null);
    return this.stops.length > before;
  }

  #duel(a: string, b: string): { gambler: Gambler; n: number; lead: number } {
    return memo(this.#duels, `${a}\n${b}`, () => ({ gambler: new Gambler(), n: 0, lead: 0 }));
  }
}
