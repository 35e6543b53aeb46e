import type { Card } from '../core/card.js';
import { groupBy } from '../core/collections.js';
import { digest } from '../core/json.js';
import { readCard } from '../judges/card-format.js';
import { perSession, type Session } from './session.js';

/** Labels count only under the guidelines that they were given under. */
const guidelinesOf = perSession(async ({ store, runId }) => {
  const { guidelines } = (await store.runs.latestScoring(runId)).texts;
  return guidelines === undefined ? 'none' : digest(guidelines, 8);
});

/** A person's correction of a card, from any run. As in reports, a settled one counts, else the first grader's latest. */
export async function correctedCard(session: Session, subject: string): Promise<Card | undefined> {
  const guidelines = await guidelinesOf(session);
  const { store, runId, config } = session;
  const acts = (await store.judgments.about([subject], runId)).filter(
    ({ source, at }) => source === 'person' && at <= (config.replay?.scoredAt ?? Infinity),
  );
  const undone = new Set(acts.map(({ label }) => label.of));
  const standing = groupBy(
    acts.filter(({ id, label }) => !undone.has(id) && label.guidelines === guidelines),
    ({ label }) => label.action,
  );
  const grades = standing.get('grade') ?? [];
  const counting = standing.get('settle')?.at(-1) ?? grades.findLast(({ judge }) => judge === grades[0]?.judge);
  return typeof counting?.label.text === 'string' ? readCard(counting.label.text) : undefined;
}
