import { InputError } from '../../core/errors.js';
import { digest } from '../../core/json.js';
import type { ReviewKind } from './kind.js';
import { type HumanLabel, labelThatCounts, type Opinions } from './labels.js';

/** A text that people may correct, such as a card. */
export interface Editable {
  original: string;
  /** The correction that counts, if it can be used. */
  corrected: string | undefined;
  /** Differs once the text in use does. */
  version: string;
}

export function editableOf(kind: ReviewKind, original: string, opinions: Opinions | undefined): Editable {
  const text = labelThatCounts(opinions)?.text;
  const corrected = text !== undefined && kind.faultIn?.(text, '') === undefined ? text : undefined;
  return { original, corrected, version: digest(corrected ?? original, 12) };
}

/**
 * The label as it is stored. Whoever confirms the text in use confirms its correction too, so that must go with
 * the label. `seen` is the version that the grader was shown.
 * @throws InputError if the grader's text cannot be used, or the grader saw another than the one in use.
 */
export function withCorrection(kind: ReviewKind, inUse: Editable, label: HumanLabel, seen?: string): HumanLabel {
  if (seen !== undefined && seen !== inUse.version)
    throw new InputError(
      `Somebody has changed this ${kind.name} since it was shown to you. Read its history, then grade it again.`,
    );
  const fault = label.text === undefined ? undefined : kind.faultIn?.(label.text, inUse.corrected ?? inUse.original);
  if (fault) throw new InputError(`${fault} Nothing was saved.`);
  const text = label.text ?? (label.value === kind.choices.at(-1)?.value ? inUse.corrected : undefined);
  return text === undefined ? label : { ...label, text };
}
