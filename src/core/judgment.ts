import type { JsonObject } from './json.js';

/** One label by one judge. Judgments are added, never overwritten. */
export interface Judgment {
  id: string;
  /** What sort of thing was judged, such as `answer` or `passage`. */
  kind: string;
  /** A hash of exactly what was judged, so that the same input is judged once. */
  subject: string;
  /** `rules`, a model with its prompt version, or a person's name. */
  judge: string;
  source: 'rules' | 'model' | 'person' | 'file';
  /** The run in which it was made. Other runs may reuse it. */
  runId: string;
  queryId: string;
  /** The label and its reason. Its shape depends on `kind`. */
  label: JsonObject;
  /** Milliseconds since 1970. */
  at: number;
}
