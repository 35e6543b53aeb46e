import type { Decision } from '../config/decision.js';
import { groupBy } from '../core/collections.js';
import type { Query } from '../core/query.js';
import { isSkipped, type RunDesign, type Scoring, trialKeys } from '../core/run.js';
import { blankTrial, keyOf, type TrialSummary } from '../core/trial.js';
import { asReported } from '../report/data.js';
import { contestsOf } from '../report/decision/candidates.js';
import type { Contest } from '../report/decision/contest.js';
import { nextLook, stopsOf } from '../report/decision/stops.js';
import type { Frame } from '../report/frame.js';
import { comparePairsAnytime } from '../report/pairs.js';
import { scoresOf } from '../report/scores.js';
import { attemptsIn } from '../report/waits.js';
import type { Store } from '../store/store.js';

/** Decides, along the shuffled order, which providers need not be asked any more. It adds them to the scoring's stops. */
export class Race {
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

  /** Takes the next query, once it has ended. Those before position `through` may be under way, so a stop takes effect there. */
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
    const races = (await this.#contests()).filter(({ candidates }) => candidates.length > 1);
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

  /** The evidence so far, as a report would see it. */
  async #contests(): Promise<Contest[]> {
    const { store, design, scoring } = this;
    const queries = new Map(this.#queries.map((query) => [query.id, query]));
    const byProvider = (trials: TrialSummary[]): Map<string, TrialSummary[]> =>
      groupBy(trials, ({ provider }) => provider);
    const counted = this.#trials.filter(
      ({ queryId, repeat }) =>
        !queries.get(queryId)?.unanswerable && (design.reportRepeats !== 'first' || repeat === 0),
    );
    const onHard = byProvider(counted.filter(({ queryId }) => queries.get(queryId)?.hard === true));
    const contests = contestsOf({
      // A run that goes on is raced again from its first query, and must not know of stops that lie ahead.
      scoring: { ...scoring, stops: scoring.stops.filter(({ after }) => after <= queries.size) },
      queryIds: [...queries.keys()],
      trials: byProvider(this.#trials),
      headline: byProvider(counted),
      attempts: await attemptsIn(store, scoring.runId),
      hardPairs: comparePairsAnytime(
        new Map(scoring.providers.map(({ name }) => [name, scoresOf(onHard.get(name) ?? [], this.frame)])),
      ),
      anytime: true,
      frame: this.frame,
    });
    return [...contests.values()];
  }
}
