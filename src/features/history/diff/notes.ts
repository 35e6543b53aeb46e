import { type Warning, warningsFrom } from '../../../core/run.js';
import { count, listOf } from '../../../core/words.js';
import { nameOf } from '../../../report/catalog.js';
import type { RunDiff } from './types.js';

type Findings = Omit<RunDiff, 'format_version' | 'notes'>;

export function notCompared({ base, metric, differences, queries, providers }: Findings): string | undefined {
  if (providers.length === 0) return 'No scores were compared: the runs have no provider in common.';
  if (queries.shared === 0) return 'No scores were compared: no query has the same text and criteria in both runs.';
  if (metric === null) {
    const settings = differences.filter(({ changes_scores }) => changes_scores).map(({ setting }) => setting);
    return `No scores were compared: the change of ${listOf(settings)} could move them by itself. If only the scoring changed, "searchproof rescore ${base.id}" makes the runs comparable.`;
  }
  const blank = providers.filter(({ score }) => !score).map(({ name }) => name);
  return blank.length > 0
    ? `No query of ${listOf(blank)} is graded in both runs, so no score was compared there.`
    : undefined;
}

export function notesOn(
  diff: Findings,
  { failuresLeftOut, stoppedEarly, samePool }: Record<'failuresLeftOut' | 'stoppedEarly' | 'samePool', boolean>,
): Warning[] {
  const { base, next, metric, differences, queries, providers, providers_added, providers_removed } = diff;
  const { changed, added, removed, cards_rebuilt } = queries;
  const unfinished = [base, next].filter(({ complete }) => !complete).map(({ id }) => id);
  const imported = [base, next].filter((side) => side.imported).map(({ id }) => id);
  const apart = Object.entries({
    'with other text or criteria': changed,
    'only in the new run': added,
    'only in the base run': removed,
  })
    .filter(([, n]) => n > 0)
    .map(([what, n]) => `${count(n, 'query', 'queries')} ${what}`);
  const edits = providers.flatMap(({ name, base_name, reconfigured }) => [
    ...(name === base_name ? [] : [`${name} was called ${base_name}.`]),
    ...(reconfigured.length > 0 ? [`The settings of ${name} differ in ${listOf(reconfigured)}.`] : []),
  ]);
  return warningsFrom({
    out_of_order:
      base.created_at > next.created_at &&
      'The base is the later of the two runs, so this comparison looks back in time: a drop here is a rise.',
    not_compared: notCompared(diff),
    other_metric:
      metric !== null &&
      differences.some(({ changes_scores }) => changes_scores) &&
      `The changed settings could move the headline by themselves, so the runs are compared on ${nameOf(metric)}, which means the same in both.`,
    pending: unfinished.length > 0 && `Trials are still pending in ${listOf(unfinished)}, and are left out.`,
    imported: imported.length > 0 && `Imported from a bundle, and taken as stated: ${listOf(imported)}.`,
    queries_differ: apart.length > 0 && `Left out: ${listOf(apart)}.`,
    cards_rebuilt:
      cards_rebuilt > 0 &&
      `The scoring cards of ${count(cards_rebuilt, 'query', 'queries')} were rebuilt. Each run is scored by its own cards, so part of a change may be theirs.`,
    providers_added: providers_added.length > 0 && `Only in the new run: ${listOf(providers_added)}.`,
    providers_removed: providers_removed.length > 0 && `Only in the base run: ${listOf(providers_removed)}.`,
    providers_changed: edits.join(' '),
    failures_left_out:
      failuresLeftOut &&
      'The timeout or the retries differ, so failed calls are left out of the scores. The error rates still count them.',
    stopped_early:
      stoppedEarly &&
      'Early stopping was on. Each provider is compared on the queries that it was asked in both runs, by a test that allows for that and needs a larger change.',
    other_pool: !samePool && 'Recall and nDCG are left out: the runs measure them against different pools.',
  });
}
