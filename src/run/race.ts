import type { Query } from '../core/query.js';
import { isSkipped, trialKeys } from '../core/run.js';
import { blankTrial, keyOf, type TrialSummary } from '../core/trial.js';
import type { Referee } from '../engine/referee.js';
import type { Session } from '../engine/session.js';
import { asReported } from '../report/data.js';
import { decisionOn } from '../report/decision/bands.js';
import { contestsSoFar } from '../report/decision/so-far.js';
import { nextLook, stopsOf } from '../report/decision/stops.js';
import { frameFor } from '../report/frame.js';
import type { Job } from './plan.js';

/** The referee of `stop_when_decided`. */
export function stoppingRace({ store, config, queries }: Session, { run: { design }, scoring }: Job): Referee {
  const decision = decisionOn(scoring.headline, config.settings.decision);
  const frame = frameFor(queries, true);
  const [asked, trials]: [Query[], TrialSummary[]] = [[], []];
  let look = nextLook();

  /** A stop takes effect at `through`. */
  async function observe(query: Query, through: number): Promise<void> {
    const { providers, stops } = scoring;
    if (stops.length === providers.length) return;
    const stored = new Map(
      (await store.trials.ofQueries(scoring.id, [query.id])).map(({ detail: _, ...trial }) => [
        keyOf(trial),
        asReported(trial),
      ]),
    );
    for (const key of trialKeys(design, providers, query)) {
      const state = isSkipped(scoring, key.provider, asked.length) ? 'skipped' : 'pending';
      trials.push(stored.get(keyOf(key)) ?? blankTrial(key, state));
    }
    const after = asked.push(query);
    if (after < look) return;
    look = nextLook(after);

    const before = stops.length;
    const stop = (provider: string, behind: string | null): void => {
      if (!stops.some((it) => it.provider === provider)) stops.push({ provider, behind, after, through });
    };
    const hard = asked.map((it) => it.hard === true);

    const races = (await contestsSoFar(store, design, scoring, { asked, trials, frame })).filter(
      ({ candidates }) => candidates.length > 1,
    );
    const open = races.filter((contest) => {
      const { dropped, ended } = stopsOf(contest, decision, hard);
      for (const { provider, behind } of dropped) stop(provider, behind);
      if (ended) for (const { name } of contest.candidates) stop(name, null);
      return contest.candidates.some(({ name }) => !stops.some(({ provider }) => provider === name));
    });
    if (stops.length === before) return;
    // Baselines, and providers alone in their band, run for as long as anything is being decided.
    if (open.length === 0) for (const { name } of providers) stop(name, null);
    await store.runs.saveScoring(scoring);
  }
  return { observe };
}
