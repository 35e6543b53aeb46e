import { answerItems, type Query } from '../../core/query.js';
import type { TrialSummary } from '../../core/trial.js';
import { listOf, shorten } from '../../core/words.js';
import { wordsOf } from '../../engine/judging/words.js';
import type { Findings } from '../../engine/trial.js';
import type { ListMistakes } from './facts.js';

const MOST_KEPT = 100;
const LONGEST_ITEM = 200;

export const asksForList = (query: Query): boolean => answerItems(query).length > 0;

export const isCounted = ({ facts }: TrialSummary): boolean => 'set_f1' in facts.measures;

export const isFlawless = (mistakes: ListMistakes | undefined): boolean =>
  mistakes?.missing.length === 0 && mistakes.extra.length === 0;

/** The mistakes of giving no answer. Undefined where the row asks for no list. */
export function allMissing(query: Query): ListMistakes | undefined {
  const missing = answerItems(query).map(([name = '']) => name);
  return missing.length > 0 ? { missing, extra: [] } : undefined;
}

export function describeMistakes({ missing, extra }: ListMistakes): string {
  const named = (items: string[]): string => listOf(items.map((item) => `"${shorten(item, 80)}"`));
  const faults = [missing.length > 0 && `Missing: ${named(missing)}.`, extra.length > 0 && `Extra: ${named(extra)}.`];
  return faults.filter(Boolean).join(' ') || 'It lists every item, and no other.';
}

/** Precision, recall and F1 by item. An answer that lists nothing has no precision to its credit. */
export function listFindings(query: Query, mistakes: ListMistakes | undefined): Pick<Findings, 'facts' | 'measures'> {
  if (!mistakes) return {};
  const extra = [...new Map(mistakes.extra.map((item) => [wordsOf(item).join(' '), item])).values()];
  const wanted = answerItems(query).length;
  const found = wanted - mistakes.missing.length;
  const kept = (items: string[]): string[] => items.slice(0, MOST_KEPT).map((item) => shorten(item, LONGEST_ITEM));
  return {
    facts: { listMistakes: { missing: kept(mistakes.missing), extra: kept(extra) } },
    measures: {
      set_precision: found && found / (found + extra.length),
      set_recall: found / wanted,
      set_f1: (2 * found) / (wanted + found + extra.length),
    },
  };
}

/**
 * The trials once people have overruled the judge. A list that they pass has every item and no wrong one. Failing one
 * does not say which items are at fault, so it has no figures.
 */
export function overruleLists(
  trials: TrialSummary[],
  overruledAs: (trial: TrialSummary) => string | undefined,
): TrialSummary[] {
  // A withheld row has no answer_set to go by.
  const lists = new Set(trials.filter(isCounted).map(({ queryId }) => queryId));
  return trials.map((trial) => {
    const label = lists.has(trial.queryId) && overruledAs(trial);
    if (!label) return trial;
    const { set_precision, set_recall, set_f1, ...others } = trial.facts.measures;
    const measures = label === 'CORRECT' ? { ...others, set_precision: 1, set_recall: 1, set_f1: 1 } : others;
    return { ...trial, facts: { ...trial.facts, measures, listMistakes: { missing: [], extra: [] } } };
  });
}
