import type { Card } from '../core/card.js';
import { groupBy } from '../core/collections.js';
import { readCard } from '../judges/card-format.js';
import type { Store } from '../store/store.js';

/** A person's correction of a card, from any run. As in reports, a settled one counts, else the first grader's latest. */
export async function correctedCard(store: Store, subject: string): Promise<Card | undefined> {
  const acts = (await store.judgments.about([subject])).filter(({ source }) => source === 'person');
  const undone = new Set(acts.map(({ label }) => label.of));
  const standing = groupBy(
    acts.filter(({ id }) => !undone.has(id)),
    ({ label }) => label.action,
  );
  const grades = standing.get('grade') ?? [];
  const counting = standing.get('settle')?.at(-1) ?? grades.findLast(({ judge }) => judge === grades[0]?.judge);
  return typeof counting?.label.text === 'string' ? readCard(counting.label.text) : undefined;
}
