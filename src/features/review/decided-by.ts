import type { TrialSummary } from '../../core/trial.js';
import type { RunData } from '../../report/data.js';

declare module '../../report/data.js' {
  interface RunData {
    /** The subjects whose label is a person's. */
    byPeople?: ReadonlySet<string>;
  }
}

/** The kind of judged thing that each headline rests on. */
const DECIDING: Record<string, string> = {
  accuracy: 'answer',
  card_score: 'level',
  claims_supported: 'claim',
  hit: 'passage',
  preference: 'pair',
  url_validity: 'page',
};

/** Who gave a trial its score: `person`, `model`, `rules` or `qrels`; `failure` where the provider's call failed. */
export function decidedBy(
  { scoring: { headline, method }, byPeople }: RunData,
  { score, facts }: TrialSummary,
): string | null {
  if (score === null) return null;
  if (facts.failure) return 'failure';
  const kind = DECIDING[headline.replace(/@\d+$/, '')];
  if (facts.judged?.some((judged) => judged.kind === kind && byPeople?.has(judged.subject))) return 'person';
  if (kind === 'passage' && facts.grading) return facts.grading.grader.replace('people', 'person');
  return Array.isArray(method.judge) && kind !== 'page' ? 'model' : 'rules';
}
