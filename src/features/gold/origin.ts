import type { Query } from '../../core/query.js';
import type { Warning } from '../../core/run.js';
import { count } from '../../core/words.js';

/** The values of a row's `proposed`: nobody has looked at its answer, or a person has accepted or edited it. */
export const UNREVIEWED = 'model-labelled';
export const ACCEPTED = 'accepted';

export const isUnreviewed = ({ proposed, answers }: Query): boolean =>
  String(proposed).trim().toLowerCase() === UNREVIEWED && Boolean(answers?.length);

export function proposedGold(queries: Query[]): Warning[] {
  const proposed = queries.filter(
    (query) => isUnreviewed(query) || String(query.proposed).trim().toLowerCase() === ACCEPTED,
  );
  const unreviewed = proposed.filter(isUnreviewed).length;
  const review = ` On ${count(unreviewed, 'query', 'queries')} it is model-labelled, and no person has reviewed it: run "searchproof queries accept FILE".`;
  const message = `The gold of ${count(proposed.length, 'query', 'queries')} was proposed from the providers' own answers. Such gold favours what the providers already found: it flatters them, and leaves out the questions on which they differ.${unreviewed > 0 ? review : ''}`;
  return proposed.length > 0 ? [{ code: 'proposed_gold', message }] : [];
}
