import { count } from '../../../core/words.js';
import {
  type Block,
  type Cell,
  metricCell,
  metricTable,
  noted,
  providerCell,
  quiet,
  type Section,
  section,
  table,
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

  return [
    { kind: 'table', columns: COLUMNS, rows: rowsOf(cards.providers, providers) },
    ...table(['Category', ...COLUMNS], rows),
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

const ON_AGES =
  "Ages run from each page's own publication date to the day of the run, over the pages that give one. Agreement is the share of the provider's dates that lie within a day of the page's, where both exist.";

export function cardSections(report: Report): Section[] {
  return [
    section('levels', 'Levels', verifiedBlocks(report), levelBlocks(report)),
    section('freshness', 'Freshness', noted(metricTable(report.providers, FRESHNESS), ON_AGES)),
  ];
}
