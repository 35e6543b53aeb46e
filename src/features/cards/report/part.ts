import { byText } from '../../../core/collections.js';
import type { Warning } from '../../../core/run.js';
import type { TrialSummary } from '../../../core/trial.js';
import { count } from '../../../core/words.js';
import type { RunData } from '../../../report/data.js';
import type { ReportPart } from '../../../report/part.js';
import { countedTrials, headlineTrials } from '../../../report/scores.js';
import type { Level, Weights } from '../card/card.js';
import { cardWarnings } from '../card/health.js';
import { SET_ASIDE } from '../review.js';
import { cardSettingsOf, weightWarnings } from './weights.js';

/** One provider's scored trials by level. A failed search has no level, and scores 0. */
export interface LevelCounts extends Record<Lowercase<Level>, number> {
  name: string;
  failed: number;
}

export interface CardFields {
  cards: {
    weights: Weights;
    providers: LevelCounts[];
    /** By the queries' `type`. */
    categories: { category: string; providers: LevelCounts[] }[];
  };
}

function countLevels(
  { providers }: RunData,
  trials: Map<string, TrialSummary[]>,
  keep: (queryId: string) => boolean,
): LevelCounts[] {
  return providers.map(({ name }) => {
    const scored = (trials.get(name) ?? []).filter(({ score, queryId }) => score !== null && keep(queryId));
    const at = (level?: Level): number => scored.filter(({ facts }) => facts.level === level).length;
    return {
      name,
      complete: at('Complete'),
      partial: at('Partial'),
      related: at('Related'),
      irrelevant: at('Irrelevant'),
      failed: at(),
    };
  });
}

function reviewWarnings(data: RunData): Warning[] {
  const trials = [...countedTrials(data).values()].flat();
  return Object.entries(SET_ASIDE).flatMap(([why, reason]) => {
    const queries = new Set(trials.filter(({ facts }) => facts.ungraded === reason).map(({ queryId }) => queryId)).size;
    return queries > 0
      ? { code: `card_${why}`, message: `${count(queries, 'query is', 'queries are')} left out. ${reason}` }
      : [];
  });
}

export const cardPart: ReportPart<CardFields> = async (data, core) => {
  const { run, scoring, queries } = data;
  if (!('cards' in scoring.method)) return {};
  const { weights, stale_after_days } = cardSettingsOf(scoring);
  const trials = headlineTrials(data);
  const types = core.slices.flatMap(({ field, value }) => (field === 'type' ? value : [])).sort(byText);
  const categories = types.map((category) => ({
    category,
    providers: countLevels(data, trials, (id) => queries.get(id)?.type === category),
  }));
  return {
    fields: { cards: { weights, providers: countLevels(data, trials, () => true), categories } },
    warnings: [
      ...cardWarnings([...queries.values()], run.createdAt.slice(0, 10), stale_after_days),
      ...weightWarnings(data, trials),
      ...reviewWarnings(data),
    ],
  };
};
