import { groupBy } from '../../../core/collections.js';
import type { Scoring, Warning } from '../../../core/run.js';
import type { TrialSummary } from '../../../core/trial.js';
import type { RunData } from '../../../report/data.js';
import { frameOf } from '../../../report/frame.js';
import { differences } from '../../../report/pairs.js';
import { scoresOf } from '../../../report/scores.js';
import { weightedMean } from '../../../stats/clusters.js';
import { type Weights, weightOf } from '../card/card.js';
import { cardsSchema } from '../settings.js';

/**
 * The corners of the range that a reasonable reader might choose from. A score is linear in the
 * weights, so a provider that leads at every corner leads everywhere between them.
 */
const CORNERS: Weights[] = [
  { complete: 1, partial: 0.5, related: 0.5, irrelevant: 0 },
  { complete: 1, partial: 1, related: 0, irrelevant: 0 },
  { complete: 1, partial: 1, related: 0.5, irrelevant: 0 },
  { complete: 1, partial: 0, related: 0, irrelevant: 0 },
];
const ROUNDING = 1e-9;

/** The settings for cards that a scoring was made with. */
export function cardSettingsOf({ method }: Scoring): { weights: Weights; stale_after_days: number } {
  return cardsSchema.parse({ weights: method.card_weights, stale_after_days: method.card_stale_after_days });
}

export const describeWeights = ({ complete, partial, related, irrelevant }: Weights): string =>
  `Complete ${complete}, Partial ${partial}, Related ${related}, Irrelevant ${irrelevant}`;

/** Warns for each band whose leader another provider overtakes under other weights, on the queries that both have. */
export function weightWarnings(data: RunData, trials: Map<string, TrialSummary[]>): Warning[] {
  const { providers, scoring } = data;
  const gap = (a: string, b: string, weights: Weights): number => {
    const under = (name: string) =>
      scoresOf(
        (trials.get(name) ?? []).map((trial) =>
          trial.score !== null && trial.facts.level ? { ...trial, score: weightOf(trial.facts.level, weights) } : trial,
        ),
        frameOf(data),
      );
    const { gaps, units } = differences(under(a), under(b));
    return gaps.length > 0 ? weightedMean(gaps, units) : 0;
  };
  const { weights } = cardSettingsOf(scoring);
  const scored = providers.filter(
    ({ name, baseline }) => !baseline && trials.get(name)?.some(({ score }) => score !== null),
  );
  return [...groupBy(scored, ({ band }) => band).values()].flatMap((band) => {
    const names = band.map(({ name }) => name);
    const leader = names.reduce((best, name) => (gap(name, best, weights) > ROUNDING ? name : best));
    for (const corner of CORNERS) {
      const rival = names.find((name) => name !== leader && gap(name, leader, corner) > ROUNDING);
      if (rival === undefined) continue;
      const message = `The winner depends on the weights: ${leader} has the top card score, but ${rival} passes it with ${describeWeights(corner)}. Look at the four counts.`;
      return { code: 'weights_decide', message };
    }
    return [];
  });
}
