import { shorten } from '../../../core/words.js';
import { type Block, quiet, type Section, section, table } from '../../../render/document.js';
import type { RunData } from '../../../report/data.js';
import { headlineTrials } from '../../../report/scores.js';
import type { Report } from '../../../report/types.js';

/** Each pair shows so many of each result, and only one where there are more pairs than `FEW_PAIRS`. */
const SHOWN = 3;
const FEW_PAIRS = 10;
const CHARACTERS = { query: 200, reason: 400 };
const NOTE =
  'For each pair, these are the first wins, ties and losses in the run\'s random order. "searchproof export --format jsonl" has all the reasons.';

/** A sample of the judge's reasons, for a page that cannot link to the trials. A run whose texts are withheld has none. */
export async function reasonSections({ comparisons }: Report, data: RunData): Promise<Section[]> {
  if (!comparisons) return [];
  const [pairs, trials] = [comparisons.head_to_head, headlineTrials(data)];
  const tables: Block[] = [];
  for (const { a, b } of pairs) {
    const rows: string[][] = [];
    for (const [result, words] of Object.entries({ win: `${a} wins`, tie: 'Tie', loss: `${b} wins` })) {
      const met = trials
        .get(a)
        ?.filter(({ facts }) => facts.duels?.some((it) => it.judged && it.rival === b && it.result === result));
      for (const trial of met?.slice(0, pairs.length > FEW_PAIRS ? 1 : SHOWN) ?? []) {
        const { duels = [] } = trial.facts;
        const at = duels.findIndex(({ rival }) => rival === b);
        const reasons = (await data.store.trials.get(data.scoring.id, trial))?.detail.duelReasons?.[at];
        if (!reasons) continue;
        rows.push([
          data.byPeople?.has(duels[at]?.judged?.subject ?? '') ? `${words}, by people's word` : words,
          shorten(data.queries.get(trial.queryId)?.query ?? '', CHARACTERS.query),
          reasons.map((reason) => shorten(reason, CHARACTERS.reason)).join(' '),
        ]);
      }
    }
    tables.push(...table([`${a} against ${b}`, 'Query', "The judge's reasons"], rows));
  }
  return tables.length > 0 ? [section('reasons', "The judge's reasons", quiet(NOTE), tables)] : [];
}
