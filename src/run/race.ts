import type { Decision } from '../config/decision.js';
import type { Query } from '../core/query.js';
import { isSkipped, type RunDesign, type Scoring, trialKeys } from '../core/run.js';
import { blankTrial, keyOf, type TrialSummary } from '../core/trial.js';
import { asReported } from '../report/data.js';
import { nextLook, stopsOf } from '../report/decision/stops.js';
import type { Frame } from '../report/frame.js';
import type { Store } from '../store/store.js';
import { contestsSoFar } from './evidence.js';
import type { Referee } from './lockstep.js';

/** The referee of `stop_when_decided`. */
export class Race implements Referee {
  readonly #queries: Query[] = [];
  readonly #trials: TrialSummary[] = [];
  #look = nextLook();

  constructor(
    private readonly store: Store,
    private readonly design: RunDesign,
    private readonly scoring: Scoring,
    private readonly decision: Decision,
    private readonly frame: Frame | undefined,
  ) {}

  /** A stop takes effect at `through`. */
  async observe(query: Query, through: number): Promise<void> {
    const { store, design, scoring } = this;
    const { providers, stops } = scoring;
    if (stops.length === providers.length) return;
    const stored = new Map(
      (await store.trials.ofQueries(scoring.id, [query.id])).map(({ detail: _, ...trial }) => [
        keyOf(trial),
        asReported(trial),
      ]),
    );
    for (const key of trialKeys(design, providers, query)) {
      const state = isSkipped(scoring, key.provider, this.#queries.length) ? 'skipped' : 'pending';
      this.#trials.push(stored.get(keyOf(key)) ?? blankTrial(key, state));
    }
    const after = this.#queries.push(query);
    if (after < this.#look) return;
    this.#look = nextLook(after);

    const before = stops.length;
    const stop = (provider: string, behind: string | null): void => {
      if (!stops.some((it) => it.provider === provider)) stops.push({ provider, behind, after, through });
    };
    const hard = this.#queries.map((it) => it.hard === true);
    const evidence = { asked: this.#queries, trials: this.#trials, frame: this.frame };
    const races = (await contestsSoFar(store, design, scoring, evidence)).filter(
      ({ candidates }) => candidates.length > 1,
    );
    const open = races.filter((contest) => {
      const { dropped, ended } = stopsOf(contest, this.decision, hard);
      for (const { provider, behind } of dropped) stop(provider, behind);
      if (ended) for (const { name } of contest.candidates) stop(name, null);
      return contest.candidates.some(({ name }) => !stops.some(({ provider }) => provider === name));
    });
    if (stops.length === before) return;
    // Baselines, and providers alone in their band, run for as long as anything is being decided.
    if (open.length === 0) for (const { name } of providers) stop(name, null);
    await store.runs.saveScoring(scoring);
  }
}
