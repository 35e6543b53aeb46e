import { count, listOf } from '../../core/words.js';
import { list, metricTable, quiet, type Section, section } from '../../render/document.js';
import type { ReportPart } from '../../report/part.js';
import { headlineTrials } from '../../report/scores.js';
import type { Report } from '../../report/types.js';
import type { ListMistakes } from './facts.js';
import { describeMistakes, isCounted, isFlawless } from './score.js';

const MOST_LISTED = 500;
const MOST_SHOWN = 10;

export interface ListFields {
  lists: {
    /** How many answers lack an item or list a wrong one. */
    flawed: number;
    /** The first 500 of them, in the order of the queries. */
    mistakes: ({ query_id: string; provider: string } & ListMistakes)[];
  };
}

export const listPart: ReportPart<ListFields> = async (data) => {
  if (!data.trials.some((trial) => isCounted(trial) || trial.facts.listMistakes)) return {};
  const byProvider = headlineTrials(data);
  const counted = new Set([...byProvider.values()].flat());
  const flawed = data.trials.filter((trial) => counted.has(trial) && Number(trial.facts.measures.set_f1) < 1);
  const mistakes = flawed.flatMap(({ queryId, provider, facts: { listMistakes, failure } }) =>
    listMistakes && !failure && !isFlawless(listMistakes) ? { query_id: queryId, provider, ...listMistakes } : [],
  );
  const failed = [...byProvider].flatMap(([name, own]) => {
    const { length } = own.filter((trial) => trial.facts.listMistakes && !isCounted(trial));
    return length > 0 ? `${count(length, 'list')} of ${name}` : [];
  });
  const message = `People failed ${listOf(failed)} in which the judge named no faulty item. Accuracy counts those as wrong. Set precision, recall and F1 leave them out, so they may be too high.`;
  return {
    fields: { lists: { flawed: flawed.length, mistakes: mistakes.slice(0, MOST_LISTED) } },
    warnings: failed.length > 0 ? [{ code: 'lists_overruled', message }] : [],
  };
};

export function listSection({ lists, providers }: Report): Section | [] {
  if (!lists) return [];
  const shown = lists.mistakes.slice(0, MOST_SHOWN);
  const items = shown.map((it) => `${it.query_id}, ${it.provider}: ${describeMistakes(it)}`);
  const rest = `These are ${shown.length} of ${count(lists.flawed, 'flawed list')}. "searchproof export --format jsonl" has them all.`;
  const note =
    'Each is a mean over the rows that have an answer_set. Accuracy needs every item and no wrong one. A list that a person passed counts as whole, and one that only a person failed is left out.';
  const scores = metricTable(providers, ['set_precision', 'set_recall', 'set_f1']);
  return section('lists', 'Lists', scores, quiet(note), list(items), items.length === MOST_SHOWN && quiet(rest));
}
