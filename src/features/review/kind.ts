import type { Query } from '../../core/query.js';
import type { Scoring } from '../../core/run.js';
import type { Trial, TrialKey, TrialSummary } from '../../core/trial.js';
import type { RunData } from '../../report/data.js';
import type { HumanLabel } from './labels.js';

/** What a grader is shown. It names no provider and holds no machine's grade. */
export interface Exhibit {
  fields: { name: string; text: string; url?: string }[];
}

/** A sort of thing that people can grade. Trials point to such things in `facts.judged`. */
export interface ReviewKind {
  /** The `kind` in `facts.judged`, such as `answer`. */
  name: string;
  /** Plural, as in `review --kind answers`. */
  plural: string;
  /** The headlines that rest on its labels, without their depth. */
  decides?: string[];
  /** Worst first. `key` is the one key that gives it. */
  choices: { value: string; key: string; meaning: string }[];
  /** The choices are steps on a scale, so kappa is weighted. */
  ordinal: boolean;
  /** Kept beside the grade. `key` steps through the values, of which the first is the default. */
  flags?: { name: string; key: string; values: string[] }[];
  /** The name of the exhibit's field that a grader may correct. */
  editable?: string;
  /** Why a correction cannot stand in for the text `before` it, if it cannot. */
  faultIn?(corrected: string, before: string): string | undefined;
  guidelines(scoring: Scoring): string;
  exhibit(query: Query, trial: Trial, subject: string, data: RunData): Exhibit | Promise<Exhibit>;
  /** What else the judge read about a trial's item, where that is too much for a report to quote. */
  evidence?(data: RunData, trial: TrialKey): Promise<Exhibit['fields']>;
  /** The run's trials, in the same order, with people's labels (by subject) in place of the machine's. It leaves `facts.judged` as it is. */
  relabel(data: RunData, labels: Map<string, HumanLabel>): TrialSummary[] | Promise<TrialSummary[]>;
}
