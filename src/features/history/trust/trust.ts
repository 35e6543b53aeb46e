import { depthOf } from '../../../config/row-config.js';
import { count, grouped, listOf, percent } from '../../../core/words.js';
import type { RunData } from '../../../report/data.js';
import { failedBy, madeBy } from '../../../report/metrics.js';
import type { CoreReport, Report } from '../../../report/types.js';
import { sum } from '../../../stats/describe.js';
import type { KindReport } from '../../review/index.js';
import { wasImported } from '../imported.js';
import type { History } from '../series.js';
import { line, type TrustLine, warns } from './line.js';
import { originLine, sizeLine, varietyLine } from './set.js';

/** Past this share of one provider's trials, or of all, failures and gaps colour the result. */
const TOLERATED = 0.05;

function checkOf({ plural, judge, spot_check_needs: needs, labelled, items }: KindReport): string {
  if (needs === null) return `No machine judged the ${plural}; people have graded ${labelled} of ${items}.`;
  if (!judge) return `Nobody has checked the judge on random ${plural}.`;
  const kappa = judge.kappa.value === null ? '' : ` (kappa ${judge.kappa.value.toFixed(2)})`;
  return `People agree with the judge on ${percent(judge.agreement.value)} of ${judge.n} random ${plural}${kappa}${needs > 0 ? `; a spot check needs ${needs} more` : ''}.`;
}

function judgeLine({ scoring, trials }: RunData, report: Report): TrustLine {
  const kinds = report.people?.kinds ?? [];
  const canary = warns(report, 'canary_failed') && 'The judge failed its canaries.';
  const graders = new Set(trials.flatMap(({ facts }) => facts.grading?.grader ?? []));
  if (scoring.headline.startsWith('hit@') && graders.size === 1 && graders.has('qrels'))
    return line(
      'judge',
      warns(report, 'unjudged_as_zero') ? 'weak' : 'unknown',
      'The grades come from your qrels, and are as good as those.',
      warns(report, 'unjudged_as_zero') && 'Results that they do not list count as 0.',
    );
  if (kinds.length === 0 && scoring.headline === 'url_validity')
    return line('judge', 'unknown', 'No judge was used: links were checked, and claims were not.');
  if (kinds.length === 0) return line('judge', 'weak', 'Nobody has checked the judge.', canary);
  const doubted = ['judge_unchecked', 'judge_disagrees', 'winner_not_confirmed'].some((code) => warns(report, code));
  const unfinished = kinds.some(
    ({ spot_check_needs, labelled, items }) => spot_check_needs === null && labelled < items,
  );
  return line(
    'judge',
    doubted || unfinished || canary ? 'weak' : 'good',
    ...kinds.map(checkOf),
    warns(report, 'judge_disagrees') && 'That is too little agreement.',
    warns(report, 'winner_not_confirmed') && "The pick does not survive correction for the judge's errors.",
    canary,
  );
}

function readingLine(
  { run: { design }, providers, trials, registry }: RunData,
  { method: { settings } }: CoreReport,
): TrustLine {
  const [protocol, results] = [design.protocol, depthOf(design.results, providers)];
  const { answeredBy } = registry.protocols[protocol];
  if (answeredBy === 'nobody')
    return line('reading', 'good', `No model answers here; all ${results} results are open to the judge.`);
  if (answeredBy === 'provider')
    return line('reading', 'unknown', 'Each provider wrote its own report; what it read cannot be seen.');
  const traces = trials.flatMap(({ facts: { trace } }) =>
    trace?.read === undefined ? [] : { ...trace, read: trace.read },
  );
  // An agent's trace covers all of its searches together.
  const partly = traces.filter(({ read, pages, agent }) => !agent && read < pages.length);
  const limit = partly[0]?.read ?? (typeof settings.read_results === 'number' ? settings.read_results : results);
  const unread = partly.filter(({ read, answerRank }) => (answerRank ?? 0) > read).length;
  const cut = traces.filter(({ cutRank }) => cutRank).length;
  return line(
    'reading',
    limit < results || cut > TOLERATED * traces.length ? 'weak' : 'good',
    limit < results
      ? `The model read only the first ${limit} of ${results} results.`
      : `The model read all results, up to ${results}.`,
    unread > 0 && `In ${count(unread, 'trial')} the answer was further down.`,
    cut > 0 && `In ${count(cut, 'trial')} the answer lay past the cap on a result's length.`,
  );
}

function failuresLine({ providers }: CoreReport): TrustLine {
  const total = (state: 'ungraded' | 'pending'): number => sum(providers.map(({ trials }) => trials[state]));
  const [made, failed] = [sum(providers.map(madeBy)), sum(providers.map(failedBy))];
  const retried = sum(providers.map((provider) => provider.retried));
  const again = providers.filter(({ retried_calls }) => retried_calls > 0);
  const shaky = again.some((it) => it.retried_calls > TOLERATED * madeBy(it));
  const failing = providers.filter((it) => failedBy(it) > TOLERATED * madeBy(it));
  return line(
    'failures',
    failing.length > 0 || shaky || total('pending') > 0 || total('ungraded') > TOLERATED * made ? 'weak' : 'good',
    failed === 0
      ? `${again.length > 0 ? 'Every call succeeded in the end' : 'No call failed'} in ${count(made, 'trial')}.`
      : `The call failed in ${grouped(failed)} of ${count(made, 'trial')} (${percent(failed / made)}), after retries.`,
    failing.length > 0 &&
      `Most often: ${listOf(failing.map((it) => `${it.name} (${percent(failedBy(it) / madeBy(it))})`))}.`,
    again.length > 0 && `Retried: ${listOf(again.map((it) => `${count(it.retried_calls, 'call')} to ${it.name}`))}.`,
    retried > 0 && `${count(retried, 'trial')} failed at first and had a second chance.`,
    total('ungraded') > 0 && `${count(total('ungraded'), 'trial is', 'trials are')} ungraded.`,
    total('pending') > 0 && `${count(total('pending'), 'trial is', 'trials are')} pending.`,
  );
}

function anotherDayLine(history: History | undefined): TrustLine {
  if (!history?.agreement?.compared)
    return line(
      'another_day',
      'unknown',
      'No run of another day has the same queries, settings and providers. Run this again on another day.',
    );
  const { run, created_at, picks, moved } = history.agreement;
  const disagrees = moved.length > 0 || picks.some(({ holds }) => holds === false);
  const silent = picks.filter(({ holds }) => holds === null).map(({ pick }) => pick);
  const rivalled = silent.length > 0 && history.providers.length > picks.length;
  return line(
    'another_day',
    disagrees ? 'weak' : rivalled ? 'unknown' : 'good',
    `The run of ${created_at.slice(0, 10)} (${run}) ${disagrees ? 'does not agree' : rivalled ? 'agrees as far as it goes' : 'agrees'}.`,
    ...picks.map(
      ({ pick, other_pick, holds }) =>
        holds !== null &&
        (other_pick === pick
          ? `It also picks ${pick}.`
          : `It picks ${other_pick}, ${holds ? 'tied with' : 'ahead of'} ${pick}.`),
    ),
    rivalled && `It cannot rank ${listOf(silent)} against a rival.`,
    moved.length > 0
      ? `The score of ${listOf(moved)} differs by more than noise explains.`
      : 'No score differs by more than noise explains.',
  );
}

function importedLines(data: RunData, history: History | undefined): TrustLine[] {
  const own = wasImported(data);
  const others = (history?.runs ?? []).filter(({ id, imported }) => imported && id !== data.run.id).map(({ id }) => id);
  if (!own && others.length === 0) return [];
  return [
    line(
      'imported',
      'unknown',
      own && 'This run was imported from a bundle.',
      others.length > 0 && `The results over time include ${count(others.length, 'imported run')}: ${listOf(others)}.`,
      'An import takes the trials as stated; "searchproof verify" checks a bundle against its evidence.',
    ),
  ];
}

/** How far the report can be trusted. Only the lines on another day and on imports depend on the store that holds the run. */
export function trustOf(data: RunData, report: Report, history: History | undefined): TrustLine[] {
  return [
    sizeLine(report),
    varietyLine(data),
    originLine(data, report),
    judgeLine(data, report),
    readingLine(data, report),
    failuresLine(report),
    anotherDayLine(history),
    ...importedLines(data, history),
  ];
}
