import { isRelative } from '../../report/catalog.js';
import { unusableIn } from '../../report/decision/rivals.js';
import type { ReportPart } from '../../report/part.js';
import { casesByBand } from './policies/cases.js';
import { type Policy, policiesOf } from './policies/policies.js';
import { type History, historyOf } from './series.js';
import type { TrustLine } from './trust/line.js';
import { trustOf } from './trust/trust.js';

export interface HistoryFields {
  /** Ways to use two providers, replayed on this run's trials. */
  policies: Policy[];
  /** All figures that depend on other runs in the store. Absent if there is none to pool. */
  history?: History;
  trust: TrustLine[];
}

export const historyPart: ReportPart<HistoryFields> = async (data, report) => {
  const { store, run, scoring } = data;
  const others = (await store.runs.ofSeries(scoring.series)).filter(({ id }) => id !== run.id);
  const history = others.length > 0 ? await historyOf(data, report, others) : undefined;
  // How two providers did against each other tells nothing of how they would do together.
  const cases = isRelative(scoring.headline) ? [] : casesByBand(data, unusableIn(report.verdicts));
  const policies = policiesOf(cases, { stoppedEarly: run.design.stopWhenDecided, seed: run.design.seed });
  return { fields: { policies, ...(history && { history }), trust: trustOf(data, report, history) } };
};
