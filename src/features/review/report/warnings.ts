import type { Warning } from '../../../core/run.js';
import { count } from '../../../core/words.js';
import type { RunData } from '../../../report/data.js';
import { SPOT_CHECK } from '../items.js';
import { type Entry, guidelinesVersion, notUndone } from '../labels.js';
import type { Survey } from './survey.js';
import type { Correction, KindReport } from './types.js';

/** A spot check may hold this many disagreements, and a larger sample as many in proportion. */
const TOLERATED = 2;

export function kindWarnings(report: KindReport, isDefault: boolean): Warning[] {
  const { plural, judge, spot_check_needs: needs, unsettled } = report;
  const review = `searchproof review${isDefault ? '' : ` --kind ${plural}`}`;
  const warnings: Warning[] = [];
  if (needs) {
    const message = `The judge has not been checked against people on ${plural}. Grade ${needs}${judge ? ' more' : ''} at random with "${review}".`;
    warnings.push({ code: 'judge_unchecked', message });
  }
  const differing = judge ? Math.round(judge.n * (1 - (judge.agreement.value ?? 1))) : 0;
  if (judge && differing > TOLERATED * Math.max(1, judge.n / SPOT_CHECK)) {
    const message = `People disagree with the judge on ${differing} of ${judge.n} random ${plural}. Read those, then label more, or fix the judge and rescore.`;
    warnings.push({ code: 'judge_disagrees', message });
  }
  if (unsettled > 0) {
    const message = `Graders differ on ${unsettled} of the ${plural}. The first label given stands until you settle it with "${review} --settle".`;
    warnings.push({ code: 'unsettled', message });
  }
  return warnings;
}

/** Answer recall is judged too, but leaves nothing that a person could grade. */
export function recallUnchecked({ scoring, trials }: RunData): Warning[] {
  if (!scoring.headline.startsWith('ar@') || trials.every(({ score }) => score === null)) return [];
  const message =
    'The judge has not been checked against people. To grade passages yourself, set "grade_results: true", then run "searchproof rescore" and "searchproof review".';
  return [{ code: 'judge_unchecked', message }];
}

export function otherGuidelines({ scoring }: RunData, surveys: Survey[], entries: Entry[]): Warning[] {
  const version = guidelinesVersion(scoring);
  const others = notUndone(entries).filter(({ act }) => act.action !== 'skip' && act.guidelines !== version);
  const subjects = new Set(others.map(({ subject }) => subject));
  const lost = surveys.flatMap(({ items, opinions }) =>
    items.filter(({ subject }) => subjects.has(subject) && !opinions.has(subject)),
  ).length;
  const message = `People's labels on ${count(lost, 'item')} were given under other guidelines, and do not count here.`;
  return lost > 0 ? [{ code: 'other_guidelines', message }] : [];
}

export function correctionWarnings(correction: Correction | undefined): Warning[] {
  const fallen = correction?.verdicts.filter(({ survives }) => survives === false) ?? [];
  return fallen.map(({ reason }) => ({ code: 'winner_not_confirmed', message: reason }));
}
