import type { Query } from '../../core/query.js';
import type { RunDesign, Scoring } from '../../core/run.js';
import { perProvider, type TrialSummary } from '../../core/trial.js';
import type { Store } from '../../store/store.js';
import type { Frame } from '../frame.js';
import { comparePairsAnytime } from '../pairs.js';
import { scoresOf } from '../scores.js';
import { attemptsIn } from '../waits.js';
import { contestsOf } from './candidates.js';
import type { Contest } from './contest.js';

/** The trials of a run's first queries, as a report would see them. */
export async function contestsSoFar(
  store: Store,
  design: RunDesign,
  scoring: Scoring,
  { asked, trials, frame }: { asked: Query[]; trials: TrialSummary[]; frame: Frame | undefined },
): Promise<Contest[]> {
  const queries = new Map(asked.map((query) => [query.id, query]));

  const counted = trials.filter(
    ({ queryId, repeat }) => !queries.get(queryId)?.unanswerable && (design.reportRepeats !== 'first' || repeat === 0),
  );
  const onHard = perProvider(counted.filter(({ queryId }) => queries.get(queryId)?.hard === true));
  const contests = contestsOf({
    // A run that goes on is raced again from its first query, and must not know of stops that lie ahead.
    scoring: { ...scoring, stops: scoring.stops.filter(({ after }) => after <= queries.size) },
    queryIds: [...queries.keys()],
    trials: perProvider(trials),
    headline: perProvider(counted),
    attempts: await attemptsIn(store, { id: scoring.runId, design }),
    hardPairs:
      onHard.size === 0
        ? []
        : comparePairsAnytime(
            new Map(scoring.providers.map(({ name }) => [name, scoresOf(onHard.get(name) ?? [], frame)])),
          ),
    anytime: true,
    frame,
  });
  return [...contests.values()];
}
