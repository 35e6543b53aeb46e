import type { Feature } from '../feature.js';
import { facts } from './facts.js';
import { type ListFields, listPart, listSection } from './report.js';
import { isCounted } from './score.js';

export type { ListMistakes } from './facts.js';
export { judgeList } from './judge.js';
export { itemRanksByModel, itemRanksByRules } from './recall.js';
export { mistakesByRules } from './rules.js';
export { allMissing, asksForList, describeMistakes, isFlawless, listFindings, overruleLists } from './score.js';

declare module '../feature.js' {
  interface Declared {
    lists: { facts: typeof facts; report: ListFields };
  }
}

/** Answers that are lists, scored item by item. */
export const lists: Feature = {
  facts,
  order: 12,
  report: listPart,
  sections: listSection,
  exportFields: () => (trial) => {
    const { listMistakes } = trial.facts;
    return listMistakes && isCounted(trial)
      ? { missing_items: listMistakes.missing, extra_items: listMistakes.extra }
      : {};
  },
};
