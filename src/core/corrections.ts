import type { Query } from './query.js';
import type { ProtocolName } from './run.js';
import type { Trial } from './trial.js';

/**
 * A rule that once gave a wrong result. Where an earlier bundle differs from today's result in the places named here,
 * `verify` shows both and finds no fault. So name them narrowly: every other difference is still tampering.
 */
export interface Correction {
  /** What holds now, as a sentence. */
  now: string;
  /** Paths in the JSON report, such as `providers[exa].metrics.accuracy.low`. */
  report?: RegExp;
  /** A field of the report that came with the correction. A report that has it cannot claim to be older. */
  field?: string;
  /** Paths in a scoring, such as `headline` or `method.judge`. */
  scoring?: RegExp;
  trials?: {
    /** Paths in a trial, such as `score` or `facts.measures.ar@1`. */
    paths: RegExp;
    /** Which of the stated trials the rule can change. */
    when(trial: Trial, query: Query, protocol: ProtocolName): boolean;
    /** A model is now asked something else, so these trials cannot be replayed past their hits. */
    asksAnew?: boolean;
  };
  /** The cost of a call to a model is now worked out differently. */
  modelCosts?: boolean;
}

/** Oldest first. Only ever add to the end: scorings and bundles record how many of these they were made with. */
export const CORRECTIONS: readonly Correction[] = [
  {
    now: 'The pick is the provider that is expected to lose least, and one that cannot be picked is in no policy.',
    report: /^(verdicts|policies|people\.correction\.verdicts)\b/,
    field: 'decision',
  },
];

/** The corrections that came after something was made. What records no number knew none. */
export function correctionsSince(known = 0): Correction[] {
  return CORRECTIONS.slice(known);
}
