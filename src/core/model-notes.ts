import * as z from 'zod';
import type { RunEvent } from './run.js';

export const MODEL_NOTE = 'model';

const note = z.object({
  /** `vendor:model`. */
  model: z.string(),
  /** Its identity. */
  setup: z.string(),
  /** The name that a reply gave. */
  answeredAs: z.string().optional(),
  /** A way in which its requests differ from the settings, and the words for that. */
  conceded: z.string().optional(),
  note: z.string().optional(),
  /** A use in which it has given a reply that could be graded. */
  proved: z.string().optional(),
});

/** One thing that a run has learnt of a model. */
export type ModelNote = z.output<typeof note>;

export function modelNotesIn(events: readonly RunEvent[]): ModelNote[] {
  return events.flatMap(({ kind, data }) => (kind === MODEL_NOTE && note.safeParse(data).data) || []);
}
