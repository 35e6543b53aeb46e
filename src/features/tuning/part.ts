import { groupBy, sumKnown } from '../../core/collections.js';
import { type Tuning as Layout, sourceOf } from '../../core/run.js';
import { isMade, keyOf, perProvider } from '../../core/trial.js';
import type { RunData } from '../../report/data.js';
import { finalsOf } from '../../report/finals.js';
import { UNKNOWN } from '../../report/metrics.js';
import type { ReportPart } from '../../report/part.js';

import type { Metric, Report } from '../../report/types.js';
import { sum } from '../../stats/describe.js';
import { byVendor, lineOf } from './settings-of.js';
import { type Worth, worthOf } from './worth.js';

export interface RacedSetup {
  name: string;
  /** How many it was asked, in the race and after it. */
  queries: number;
  /** What those would have cost it alone. Null if a price is unknown. */
  usd: number | null;
  /** `finished` stayed in the race to its end, and was not among the nearest rivals. */
  outcome: 'winner' | 'finalist' | 'finished' | 'dropped' | 'racing';
}

export interface Tuning {
  setups: RacedSetup[];
  /** The race's winner, on the queries that the race never saw. Null until there is one. */
  confirmed: (Metric & { name: string }) | null;
  /** The winner as a line for `providers`. */
  settings: string | null;
  /** What all setups cost together, each shared reply counted once. Judging is no part of it. */
  spent_usd: number | null;
  /** What sharing replies saved. */
  shared_usd: number;
  /** What every setup would have cost on every query, at its mean cost. */
  everything_usd: number | null;
  /** Each vendor's setups, the cheapest first, with their figures on the headline. */
  curves: { vendor: string; points: (Metric & { name: string; usd_per_task: number | null })[] }[];
  worth: Worth[];
}

export interface TuningFields {
  /** Only in a run of `tune`. */
  tuning: Tuning;
}

function sharedUsd({ trials }: RunData, layout: Layout): number {
  const readers = groupBy(trials, (trial) => keyOf({ ...trial, provider: sourceOf(layout, trial.provider) }));
  return sum(
    [...readers.values()].map((own) => {
      const bills = own.map(({ facts }) => facts.spend.searchUsd ?? 0);
      return sum(bills) - Math.max(...bills);
    }),
  );
}

function setupsOf(data: RunData, { providers }: Report): RacedSetup[] {
  const finals = finalsOf(data);
  const made = perProvider(data.trials.filter(isMade));
  const outcomeOf = (name: string): RacedSetup['outcome'] => {
    if (finals?.providers.some((it) => it.name === name)) return name === finals.winner ? 'winner' : 'finalist';
    const stop = data.scoring.stops.find(({ provider }) => provider === name);
    return stop ? (stop.behind ? 'dropped' : 'finished') : 'racing';
  };
  return providers.map(({ name, metrics }) => ({
    name,
    queries: new Set(made.get(name)?.map(({ queryId }) => queryId)).size,
    usd: metrics.total_cost_usd?.value ?? null,
    outcome: outcomeOf(name),
  }));
}

export const tuningPart: ReportPart<TuningFields> = async (data, report) => {
  const layout = data.run.design.tuning;
  if (!layout) return {};
  const { providers, run } = report;
  const setups = setupsOf(data, report);
  const winner = providers.find(({ name }) => name === finalsOf(data)?.winner);
  const [alone, shared] = [sumKnown(setups.map(({ usd }) => usd)), sharedUsd(data, layout)];
  const curves = byVendor(providers.filter(({ baseline }) => !baseline)).map(({ vendor, rows }) => ({
    vendor,
    points: rows
      .map(({ name, metrics }) => ({
        name,
        usd_per_task: metrics.cost_per_task_usd?.value ?? null,
        ...(metrics[run.headline] ?? UNKNOWN),
      }))
      .sort((a, b) => (a.usd_per_task ?? Number.MAX_VALUE) - (b.usd_per_task ?? Number.MAX_VALUE)),
  }));
  const tuning: Tuning = {
    setups,
    confirmed: winner ? { name: winner.name, ...(winner.metrics[run.headline] ?? UNKNOWN) } : null,
    settings: winner ? lineOf(winner) : null,
    spent_usd: alone === null ? null : alone - shared,
    shared_usd: shared,
    everything_usd: sumKnown(
      setups.map(({ usd, queries }) => (usd === null || queries === 0 ? null : (usd / queries) * data.queries.size)),
    ),
    curves,
    worth: worthOf(data, report),
  };
  return { fields: { tuning } };
};
