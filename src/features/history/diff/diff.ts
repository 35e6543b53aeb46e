import { canonicalJson } from '../../../core/json.js';
import { isMade, type TrialSummary } from '../../../core/trial.js';
import { count, percent, points } from '../../../core/words.js';
import { nameOf } from '../../../report/catalog.js';
import type { RunData } from '../../../report/data.js';
import { gradesOf } from '../../grades/index.js';
import { scoreChanges } from '../changes.js';
import { reconfigured } from '../differences.js';
import { wasImported } from '../imported.js';
import { measureChanges, operatingChanges, queriesBehind } from './figures.js';
import { notesOn } from './notes.js';
import { pairRuns } from './paired.js';
import type { DiffSide, ProviderDiff, RunDiff } from './types.js';

export { notCompared } from './notes.js';

/** A rise of the share of failed calls that no change of settings excuses. */
const OUTAGE_RISE = 0.3;
const POOL_BOUND = /^(recall|ndcg)@/;

function sideOf(data: RunData): DiffSide {
  const { run, scoring, trials } = data;
  const complete = trials.every(({ state }) => state !== 'pending');
  const { series, headline } = scoring;
  return {
    id: run.id,
    scoring: scoring.number,
    created_at: run.createdAt,
    series,
    headline,
    complete,
    imported: wasImported(data),
  };
}

function regressionsIn(
  providers: ProviderDiff[],
  outages: Set<string>,
  metric: string,
  cardsRebuilt: number,
): RunDiff['regressions'] {
  return providers.flatMap(({ name, score, reconfigured, metrics: { error_rate: errors } }) => {
    if (score?.moved !== 'down') {
      const message = `${name}: failed calls rose from ${percent(errors?.base ?? null)} to ${percent(errors?.next ?? null)}.`;
      return outages.has(name) ? { provider: name, message } : [];
    }
    const { base, next, n, difference, p_adjusted } = score;
    const p = p_adjusted < 0.001 ? '< 0.001' : p_adjusted.toFixed(3);
    const message = [
      `${name}: ${nameOf(metric)} fell from ${percent(base)} to ${percent(next)} on ${count(n, 'query', 'queries')} (${points(difference.value)} points, adjusted p ${p}).`,
      reconfigured.length > 0 && `Its settings changed too: ${reconfigured.join(', ')}.`,
      cardsRebuilt > 0 && `${count(cardsRebuilt, 'card was', 'cards were')} rebuilt in between.`,
    ];
    return { provider: name, message: message.filter(Boolean).join(' ') };
  });
}

/** How `next` differs from `base`, provider by provider, as far as the two can be compared. */
export function diffData(base: RunData, next: RunData): RunDiff {
  const { differences, metric, whole, failuresLeftOut, matched, nextIds, sides, scoreOf, scoresIn } = pairRuns(
    base,
    next,
  );
  const stoppedEarly = [base, next].some(({ run }) => run.design.stopWhenDecided);
  const order = base.run.design.stopWhenDecided
    ? [...base.queries.keys()].map((id) => nextIds.get(id))
    : [...next.queries.keys()];
  const asked = order.flatMap((id) => (id !== undefined && next.queries.get(id)) || []);
  const changesIn = (measured: (trial: TrialSummary) => number | null) => {
    const pairs = sides.map(([earlier, later]) => ({
      base: scoresIn(earlier, measured),
      next: scoresIn(later, measured),
    }));
    return scoreChanges(pairs, asked, { stoppedEarly, seed: next.run.design.seed });
  };
  const changes = changesIn(scoreOf);
  const served = changesIn((trial) => (isMade(trial) ? Number(!trial.facts.failure) : null));
  const outages = new Set(
    sides.flatMap(([, { record }], at) => {
      const change = served[at];
      return change?.moved === 'down' && change.difference.value <= -OUTAGE_RISE ? record.name : [];
    }),
  );

  const samePool = gradesOf(base)?.pool.id === gradesOf(next)?.pool.id;
  const providers = sides.map(([earlier, later], index): ProviderDiff => {
    const measures = Object.entries(whole ? measureChanges(earlier, later, next.scoring.headline) : {});
    return {
      name: later.record.name,
      base_name: earlier.record.name,
      reconfigured: reconfigured(earlier.record, later.record),
      score: changes[index] ?? null,
      metrics: {
        ...operatingChanges(earlier, later, whole),
        ...Object.fromEntries(measures.filter(([name]) => samePool || !POOL_BOUND.test(name))),
      },
      queries: queriesBehind(earlier, later),
    };
  });
  const cards_rebuilt = [...matched].filter(
    ([id, { scoring_card }]) => canonicalJson(scoring_card) !== canonicalJson(next.queries.get(id)?.scoring_card),
  ).length;
  const changed = [...next.queries.keys()].filter(
    (id) => !matched.has(id) && base.queries.has(id) && !nextIds.has(id),
  ).length;
  const diff = {
    base: sideOf(base),
    next: sideOf(next),
    same_series: base.scoring.series === next.scoring.series,
    metric,
    differences,
    queries: {
      shared: matched.size,
      changed,
      added: next.queries.size - matched.size - changed,
      removed: base.queries.size - matched.size - changed,
      cards_rebuilt,
    },
    providers,
    providers_added: next.providers.map(({ name }) => name).filter((name) => !providers.some((it) => it.name === name)),
    providers_removed: base.providers
      .map(({ name }) => name)
      .filter((name) => !providers.some((it) => it.base_name === name)),
    regressions: regressionsIn(providers, outages, metric ?? '', cards_rebuilt),
  };
  return { format_version: 1, ...diff, notes: notesOn(diff, { failuresLeftOut, stoppedEarly, samePool }) };
}
