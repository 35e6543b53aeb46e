import type { Run, Scoring } from '../../../core/run.js';
import type { Store } from '../../../store/store.js';

/**
 * The finished runs that lead up to this one, newest first: those of its series that share a provider with it.
 * Where the series begins, the line goes on with the run before that one, and its series.
 * An `unfinished` one may have measured some of its providers fully.
 */
export async function* earlierRuns(store: Store, run: Run, { unfinished = false } = {}): AsyncGenerator<Run> {
  let own: Scoring = await store.runs.latestScoring(run.id);
  const candidates: { run: Run; scoring: Scoring }[] = [];
  for (const other of await store.runs.list()) {
    const scorings = other.createdAt < run.createdAt ? await store.runs.scorings(other.id) : [];
    const scoring = scorings.findLast(({ complete }) => complete) ?? (unfinished ? scorings.at(-1) : undefined);
    const shares = scoring?.providers.some(({ name, identity }) =>
      own.providers.some((record) => record.name === name || record.identity === identity),
    );
    if (scoring && shares) candidates.push({ run: other, scoring });
  }
  while (candidates.length > 0) {
    const at = Math.max(
      0,
      candidates.findIndex(({ scoring }) => scoring.series === own.series),
    );
    const found = candidates.splice(0, at + 1).at(-1);
    if (!found) return;
    if (found.scoring.complete) own = found.scoring;
    yield found.run;
  }
}
