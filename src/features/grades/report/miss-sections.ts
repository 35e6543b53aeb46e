import { shorten } from '../../../core/words.js';
import { list, paragraph, providerCell, type Section, section, table, tallyCell } from '../../../render/document.js';
import type { Report } from '../../../report/types.js';
import { CAUSE_LABELS, MISS_CAUSES, type MissCause } from '../causes.js';
import { misses as tally } from './tallies.js';

const MOST_DOUBTED = 10;
const CAUSES = Object.keys(MISS_CAUSES).filter((cause): cause is MissCause => cause in CAUSE_LABELS);

export function missesSection({ misses = [], doubted_gold: doubted = [] }: Report): Section | [] {
  const seen = CAUSES.filter((cause) => misses.some(({ causes }) => causes[cause] > 0));
  if (seen.length === 0) return [];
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
  const tables = [
    ...table(['Provider', 'Misses', "Provider's fault", 'Our fault', 'Unknown'], totals),
    ...table(['Provider', ...seen.map((cause) => CAUSE_LABELS[cause])], byCause),
    ...list(examples),
  ];
  const blocks = seen.some((cause) => cause !== 'unknown') ? tables : [];

  const more = doubted.length > MOST_DOUBTED ? ` The JSON report lists all ${doubted.length}.` : '';
  const items = doubted
    .slice(0, MOST_DOUBTED)
    .map(
      ({ query_id, query, agreed_answer, expected }) =>
        `${query_id} (${shorten(query, 80)}): "${shorten(agreed_answer, 80)}"${expected ? `, not "${shorten(expected, 80)}"` : ''}`,
    );
  const text = `All providers led to the same rejected answer here, so the gold answer may be stale.${more}`;
  return section('misses', 'Why queries were missed', blocks, doubted.length > 0 && paragraph(text), list(items));
}
