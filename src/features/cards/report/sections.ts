import { count } from '../../../core/words.js';
import {
  type Block,
  type Cell,
  metricCell,
  metricTable,
  providerCell,
  quiet,
  type Section,
  tallyCell,
} from '../../../render/document.js';
import type { TrialFilter } from '../../../report/filter.js';
import type { ProviderFigures, Report } from '../../../report/types.js';
import { LEVELS } from '../card/card.js';
import type { LevelCounts } from './part.js';
import { levels } from './tallies.js';
import { describeWeights } from './weights.js';

const COLUMNS = ['Provider', 'Card score', ...LEVELS.toReversed(), 'Failed'];
const FRESHNESS = ['median_result_age_days', 'result_age_days', 'dated_pages', 'dated_by_provider', 'date_agreement'];

function rowsOf(counts: LevelCounts[], figures: ProviderFigures[] = [], within?: TrialFilter): Cell[][] {
  return counts.map((row) => [
    providerCell(row.name),
    metricCell('card_score', figures.find(({ name }) => name === row.name)?.metrics.card_score, within),
    ...(['complete', 'partial', 'related', 'irrelevant', 'failed'] as const).map((level) =>
      tallyCell(levels, level, row[level], within),
    ),
  ]);
}

function levelBlocks({ cards, providers, slices }: Report): Block[] {
  if (!cards) return [];
  const rows = cards.categories.flatMap(({ category, providers: counts }) => {
    const slice = slices.find(({ field, value }) => field === 'type' && value === category);
    return rowsOf(counts, slice?.providers, { field: 'type', value: category }).map((row) => [category, ...row]);
  });
  const byCategory: Block[] = rows.length > 0 ? [{ kind: 'table', columns: ['Category', ...COLUMNS], rows }] : [];
  return [
    { kind: 'table', columns: COLUMNS, rows: rowsOf(cards.providers, providers) },
    ...byCategory,
    quiet(`The score is the mean weight: ${describeWeights(cards.weights)}. A failed search scores 0.`),
  ];
}

function verifiedBlocks({ cards, providers }: Report): Block[] {
  if (!cards) return [];
  const most = Math.max(0, ...providers.map(({ metrics }) => metrics.card_score_verified?.n ?? 0));
  if (most === 0) return [quiet('No person has verified a card. Do so with "searchproof review --kind cards".')];
  const note = `A person verified or corrected ${count(most, 'card')}. Those need not be a random sample of all.`;
  return [...metricTable(providers, ['card_score', 'card_score_verified']), quiet(note)];
}

function freshnessBlocks({ providers }: Report): Block[] {
  const table = metricTable(providers, FRESHNESS);
  const note =
    "Ages run from each page's own publication date to the day of the run, over the pages that give one. Agreement is the share of the provider's dates that lie within a day of the page's, where both exist.";
  return table.length > 0 ? [...table, quiet(note)] : [];
}

export function cardSections(report: Report): Section[] {
  return [
    { id: 'levels', title: 'Levels', blocks: [...verifiedBlocks(report), ...levelBlocks(report)] },
    { id: 'freshness', title: 'Freshness', blocks: freshnessBlocks(report) },
  ].filter(({ blocks }) => blocks.length > 0);
}
