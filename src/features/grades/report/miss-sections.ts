import { shorten } from '../../../core/words.js';
import { type Block, providerCell, type Section, tallyCell } from '../../../render/document.js';
import type { Report } from '../../../report/types.js';
import { CAUSE_LABELS, MISS_CAUSES, type MissCause } from '../causes.js';
import { misses as tally } from './tallies.js';

const MOST_DOUBTED = 10;
const CAUSES = Object.keys(MISS_CAUSES).filter((cause): cause is MissCause => cause in CAUSE_LABELS);

export function missesSection({ misses = [], doubted_gold: doubted = [] }: Report): Section {
  const seen = CAUSES.filter((cause) => misses.some(({ causes }) => causes[cause] > 0));
  const section = { id: 'misses', title: 'Why queries were missed' };
  if (seen.length === 0) return { ...section, blocks: [] };
  const totals = misses.map(({ name, misses, provider_faults, our_faults, causes }) => [
    providerCell(name),
    tallyCell(tally, 'all', misses),
    tallyCell(tally, 'provider', provider_faults),
    tallyCell(tally, 'ours', our_faults),
    tallyCell(tally, 'unknown', causes.unknown),
  ]);
  const byCause = misses.map(({ name, causes }) => [
    providerCell(name),
    ...seen.map((cause) => tallyCell(tally, cause, causes[cause])),
  ]);
  const examples = seen.flatMap((cause) => {
    const all = misses.flatMap(({ name, examples }) => examples.map((example) => ({ name, ...example })));
    const first = all.find((example) => example.cause === cause);
    return first ? [`${CAUSE_LABELS[cause]}, as for ${first.name} on ${first.query_id}: ${first.evidence}`] : [];
  });
  const tables: Block[] = [
    { kind: 'table', columns: ['Provider', 'Misses', "Provider's fault", 'Our fault', 'Unknown'], rows: totals },
    { kind: 'table', columns: ['Provider', ...seen.map((cause) => CAUSE_LABELS[cause])], rows: byCause },
    { kind: 'list', items: examples },
  ];
  const blocks = seen.some((cause) => cause !== 'unknown') ? tables : [];
  if (doubted.length === 0) return { ...section, blocks };
  const more = doubted.length > MOST_DOUBTED ? ` The JSON report lists all ${doubted.length}.` : '';
  const items = doubted
    .slice(0, MOST_DOUBTED)
    .map(
      ({ query_id, query, agreed_answer, expected }) =>
        `${query_id} (${shorten(query, 80)}): "${shorten(agreed_answer, 80)}"${expected ? `, not "${shorten(expected, 80)}"` : ''}`,
    );
  const text = `All providers led to the same rejected answer here, so the gold answer may be stale.${more}`;
  return { ...section, blocks: [...blocks, { kind: 'text', text }, { kind: 'list', items }] };
}
