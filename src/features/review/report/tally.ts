import { keyOf, type TrialSummary } from '../../../core/trial.js';
import type { AnyTally } from '../../../report/tally.js';
import { kindsIn, loadEntries } from '../items.js';
import { rowsOf } from './correction.js';
import { labellersOf, pairsOn, sampleOf, surveyOf } from './survey.js';

/** Which of the compared labels are meant. */
export interface Compared {
  kind: string;
  /** Two graders. Without them, people are compared with the judge. */
  a?: string;
  b?: string;
  provider?: string;
  /** What the first and the second said. */
  first?: string;
  second?: string;
}

export const comparedKey = (compared: Compared): string =>
  new URLSearchParams(Object.entries(compared).filter(([, value]) => value !== undefined)).toString();

/** The items of the random sample that both sides labelled. One that several trials hold counts in the first. */
export const comparedLabels: AnyTally = {
  name: 'labels',
  title: 'Labels compared',
  unit: 'label',
  async count(data, key) {
    const { kind: name, a, b, provider, first, second } = Object.fromEntries(new URLSearchParams(key));
    const kind = kindsIn(data).find((it) => it.name === name);
    if (!kind) return () => 0;
    const survey = surveyOf(data, kind, await loadEntries(data));
    const pairs = pairsOn(sampleOf(survey, provider), labellersOf(survey, a, b));
    const left = new Set(
      pairs.flatMap((pair) => ((first ?? pair.a) === pair.a && (second ?? pair.b) === pair.b ? pair.subject : [])),
    );
    const counts = new Map<TrialSummary, number>();
    for (const trial of data.trials) {
      if ((provider ?? trial.provider) !== trial.provider) continue;
      const held = (trial.facts.judged ?? []).filter((it) => it.kind === name && left.delete(it.subject));
      if (held.length > 0) counts.set(trial, held.length);
    }
    return (trial) => counts.get(trial) ?? 0;
  },
};

/** The labels that correct a provider's accuracy. */
export const randomLabels: AnyTally = {
  name: 'random-labels',
  title: 'Random labels',
  unit: 'label',
  async count(data) {
    const kind = kindsIn(data).find(({ name }) => name === 'answer');
    const rows = kind ? rowsOf(data, surveyOf(data, kind, await loadEntries(data))) : [];
    const keys = new Set(rows.flatMap(({ labelled }) => labelled.map(keyOf)));
    return (trial) => keys.has(keyOf(trial));
  },
};
