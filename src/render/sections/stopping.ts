import { sumKnown } from '../../core/collections.js';
import { count, dollars } from '../../core/words.js';
import type { Report } from '../../report/types.js';
import { type Block, paragraph, providerCell, quiet, type Section, section, table } from '../document.js';

const VALIDITY =
  'The intervals and tests in this report stay valid after stopping, and so are wider than the usual ones.';

export function stoppingSection({ early_stopping: stops }: Report): Section {
  const saying = (...blocks: Block[]): Section => section('stopping', 'Early stopping', blocks);
  if (!stops) return saying();
  if (stops.length === 0)
    return saying(paragraph(`No verdict was settled early, and no provider was ruled out. ${VALIDITY}`));
  const rows = stops.map(({ provider, behind, after_queries, trials_skipped, saved_usd }) => [
    providerCell(provider),
    behind ? `dropped, behind ${behind}` : 'nothing left to decide',
    String(after_queries),
    { text: String(trials_skipped), trials: { state: 'skipped' as const, opens: count(trials_skipped, 'trial') } },
    dollars(saved_usd),
  ]);
  const skipped = stops.reduce((total, stop) => total + stop.trials_skipped, 0);
  const usd = sumKnown(stops.map(({ saved_usd }) => saved_usd));
  return saying(
    ...table(['Provider', 'Why it ended', 'After queries', 'Trials skipped', 'Saved'], rows),
    quiet(`Stopping saved ${count(skipped, 'trial')}${usd ? `, about ${dollars(usd)}` : ''}. ${VALIDITY}`),
  );
}
