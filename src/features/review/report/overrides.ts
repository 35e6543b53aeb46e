import type { RunData } from '../../../report/data.js';
import { kindsIn, loadEntries } from '../items.js';
import { type HumanLabel, labelThatCounts, opinionsOf, standing } from '../labels.js';
import { correctedScores, isCorrectable } from './correction.js';
import { surveyOf } from './survey.js';

/** The run's data with people's labels in place of the machine's, and the scores as those labels correct them. */
export async function withHumanLabels(data: RunData): Promise<RunData> {
  const entries = await loadEntries(data);
  if (entries.length === 0) return data;
  let { trials } = data;
  const byPeople = new Set<string>();
  for (const kind of kindsIn(data)) {
    const opinions = opinionsOf(standing(entries, kind.name, data.scoring));
    const labels = new Map<string, HumanLabel>();
    for (const { facts } of trials) {
      for (const judged of facts.judged ?? []) {
        const label = judged.kind === kind.name && labelThatCounts(opinions.get(judged.subject));
        if (label) labels.set(judged.subject, label);
      }
    }
    for (const subject of labels.keys()) byPeople.add(subject);
    if (labels.size > 0) trials = await kind.relabel({ ...data, trials }, labels);
  }
  const labelled = { ...data, trials, byPeople };
  const answers = kindsIn(labelled)
    .map((kind) => surveyOf(labelled, kind, entries))
    .find((survey) => isCorrectable(labelled, survey));
  return { ...labelled, corrected: answers && correctedScores(labelled, answers) };
}
