import { byText } from '../../../core/collections.js';
import type { Warning } from '../../../core/run.js';
import { count } from '../../../core/words.js';
import type { RunData } from '../../../report/data.js';
import type { ReportPart } from '../../../report/part.js';
import { countedTrials, headlineTrials } from '../../../report/scores.js';
import { totalOf } from '../../../report/tally.js';
import type { Level, Weights } from '../card/card.js';
import { cardWarnings } from '../card/health.js';
import { SET_ASIDE } from '../review.js';
import { levels } from './tallies.js';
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

function countLevels(data: RunData, keep?: (queryId: string) => boolean): LevelCounts[] {
  return data.providers.map(({ name }) => {
    const at = (level: Exclude<keyof LevelCounts, 'name'>): number => totalOf(levels, data, name, level, keep);
    return {
      name,
      complete: at('complete'),
      partial: at('partial'),
      related: at('related'),
      irrelevant: at('irrelevant'),
      failed: at('failed'),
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
    providers: countLevels(data, (id) => queries.get(id)?.type === category),
  }));
  return {
    fields: { cards: { weights, providers: countLevels(data), categories } },
    warnings: [
      ...cardWarnings([...queries.values()], run.createdAt.slice(0, 10), stale_after_days),
      ...weightWarnings(data, trials),
      ...reviewWarnings(data),
    ],
  };
};
