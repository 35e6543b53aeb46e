import type * as z from 'zod';
import type { ProtocolName } from '../core/run.js';

/** Who writes the answers that a protocol scores. With `nobody`, the results themselves are judged. */
export type AnsweredBy = 'nobody' | 'model' | 'provider';

/** What a feature adds to the settings. */
export interface ConfigFeature {
  settings?: z.ZodRawShape;
}

/** All that the shared folders know of the features and the protocols, which are handed to them from above. */
export interface Registry<Feature = ConfigFeature> {
  features: readonly Feature[];
  protocols: Record<ProtocolName, { answeredBy: AnsweredBy }>;
}
