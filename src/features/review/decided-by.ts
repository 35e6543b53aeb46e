import type { TrialSummary } from '../../core/trial.js';
import type { RunData } from '../../report/data.js';

declare module '../../report/data.js' {
  interface RunData {
    /** The subjects whose label is a person's. */
    byPeople?: ReadonlySet<string>;
  }
}

/** Who gave a trial its score: `person`, `model`, `rules` or `qrels`; `failure` where the provider's call failed. */
export function decidedBy(
  { scoring: { headline, method }, registry, byPeople }: RunData,
  { score, facts }: TrialSummary,
): string | null {
  if (score === null) return null;
  if (facts.failure) return 'failure';
  const kinds = registry.features.flatMap(({ reviewKinds = [] }) => reviewKinds);
  const kind = kinds.find(({ decides }) => decides?.includes(headline.replace(/@\d+$/, '')))?.name;
  if (facts.judged?.some((judged) => judged.kind === kind && byPeople?.has(judged.subject))) return 'person';
  if (kind === 'passage' && facts.grading) return facts.grading.grader.replace('people', 'person');
  return Array.isArray(method.judge) && kind !== 'page' ? 'model' : 'rules';
}
