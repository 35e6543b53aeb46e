import type { Place } from '../../config/source.js';
import { InputError } from '../../core/errors.js';
import type { Review } from '../../features/review/desk.js';
import { readGuidelines } from '../../features/review/guidelines.js';
import { guidelinesVersion } from '../../features/review/labels.js';
import { loadConfig } from '../../protocols/composed.js';

/** Labels given under the old guidelines would stop counting at the next rescore, so that work is not begun. */
export async function requireSameGuidelines(review: Review, place: Place): Promise<void> {
  // Grading needs only the store, so settings that cannot be read do not stand in its way.
  const text = await loadConfig(place)
    .then(readGuidelines)
    .catch((error: unknown) => {
      if (!(error instanceof InputError)) throw error;
    });
  if (typeof text !== 'string' || guidelinesVersion({ texts: { guidelines: text } }) === review.guidelinesVersion)
    return;
  throw new InputError(
    'The guidelines have changed since this run was scored. Run "searchproof rescore" to grade under the new ones; that starts a new series.',
  );
}
