import { groupBy } from '../../core/collections.js';
import type { Run } from '../../core/run.js';
import type { RunData } from '../../report/data.js';
import { amended, readRun } from '../../report/data.js';
import { UNKNOWN } from '../../report/metrics.js';
import { differences } from '../../report/pairs.js';
import { headlineTrials, type Scores, scoresOf } from '../../report/scores.js';
import { headlineMetrics } from '../../report/slices.js';
import type { CoreReport, Metric } from '../../report/types.js';
import { mean, meanKnown, variance } from '../../stats/describe.js';
import { agreementWith, type DayAgreement } from './agreement.js';
import { byWorth, dayOf, hasRoom, oldestFirst } from './chosen.js';
import { churnBetween, churnSample, type Pages, pagesOf } from './churn.js';
import { twinOf } from './differences.js';
import { wasImported } from './imported.js';

/** A provider's headline in one run. After an early stop, it rests on fewer queries than the run has. */
export interface Point extends Metric {
  run: string;
  created_at: string;
  stopped_early: boolean;
  /** The provider's name in that run, if it had another. */
  named?: string;
}

export interface ProviderHistory {
  name: string;
  /** Oldest first: the runs that had it in the same configuration. */
  points: Point[];
  days: number;
  /** Over the days, each of which counts once. */
  mean: number | null;
  /** The standard deviation of the days. Null with one day. */
  spread: number | null;
  /** From one day to the next (with one day, one run to the next): the share of its pages that were replaced. */
  churn: number | null;
  /** Likewise, the share of queries whose score changed. */
  flipped: number | null;
}

export interface History {
  series: string;
  /** This run and the finished others. More than `runs` if some share no provider, or were too many to read. */
  runs_in_series: number;
  /** Oldest first. */
  runs: { id: string; created_at: string; imported: boolean }[];
  days: number;
  /** How many queries `churn` was measured on. */
  churn_queries: number;
  providers: ProviderHistory[];
  /** Null without a run of another day. */
  agreement: DayAgreement | null;
}

/** The little that is kept of one provider's trials in one run. */
interface Sighting {
  name: string;
  run: Run;
  point: Point;
  scores: Scores;
  pages: Pages;
}

async function sightingsIn(seen: RunData, own: RunData, sample: string[]): Promise<Sighting[]> {
  const { run, scoring } = seen;
  const [trials, pages] = [headlineTrials(seen), await pagesOf(seen, sample)];
  return own.providers.flatMap((record) => {
    const twin = twinOf(record, seen.providers)?.name ?? '';
    const bare = (trials.get(twin) ?? []).map((trial) => ({ ...trial, facts: { ...trial.facts, measures: {} } }));
    const metric = headlineMetrics(seen, bare)[scoring.headline] ?? UNKNOWN;
    const stopped_early = bare.some(({ state }) => state === 'skipped');
    const point = {
      run: run.id,
      created_at: run.createdAt,
      ...metric,
      stopped_early,
      ...(twin !== record.name && { named: twin }),
    };
    return metric.n > 0
      ? { name: record.name, run, point, scores: scoresOf(bare), pages: pages.get(twin) ?? new Map() }
      : [];
  });
}

function pooled(name: string, sightings: Sighting[], sample: string[]): ProviderHistory {
  const days = [...groupBy(sightings, ({ run }) => dayOf(run)).values()];
  const values = days.map((own) => mean(own.flatMap(({ point }) => point.value ?? [])));
  const compared = days.length > 1 ? days.flatMap((own) => own.slice(-1)) : sightings;
  const perStep = (measure: (before: Sighting, after: Sighting) => number | null): number | null =>
    meanKnown(compared.slice(1).map((after, place) => measure(compared[place] ?? after, after)));
  return {
    name,
    points: sightings.map(({ point }) => point),
    days: days.length,
    mean: meanKnown(values),
    spread: values.length > 1 ? Math.sqrt(variance(values)) : null,
    churn: perStep((before, after) => churnBetween(before.pages, after.pages, sample)),
    flipped: perStep((before, after) =>
      meanKnown(differences(before.scores, after.scores).gaps.map((gap) => Number(Math.abs(gap) > 1e-12))),
    ),
  };
}

/** As many of the others as a report can read, without those that have no provider in the same configuration. */
async function worthReading(
  { store, run, providers, trials }: RunData,
  others: Pick<Run, 'id' | 'createdAt'>[],
): Promise<Run[]> {
  const chosen: Run[] = [];
  let read = 0;
  for (const { id } of byWorth(run, others)) {
    const theirs = (await store.runs.latestScoring(id)).providers;
    if (!providers.some((record) => twinOf(record, theirs))) continue;
    read += (trials.length / providers.length) * theirs.length;
    if (!hasRoom(chosen.length, read)) break;
    const other = await store.runs.get(id);
    if (other) chosen.push(other);
  }
  return chosen;
}

/** Pools this run with `others` of its series, holding one of them in memory at a time. */
export async function historyOf(
  data: RunData,
  core: CoreReport,
  others: Pick<Run, 'id' | 'createdAt'>[],
): Promise<History | undefined> {
  const chosen = await worthReading(data, others);
  if (chosen.length === 0) return undefined;
  const sample = churnSample(data, chosen.length + 1);
  const sightings = await sightingsIn(data, data, sample);
  const imported = new Map([[data.run.id, wasImported(data)]]);
  let agreement: DayAgreement | null = null;
  for (const run of chosen) {
    const other = await amended(await readRun(data.registry, data.store, run));
    imported.set(run.id, wasImported(other));
    sightings.push(...(await sightingsIn(other, data, sample)));
    if (dayOf(run) !== dayOf(data.run)) agreement ??= await agreementWith(data, core, other);
  }
  const runs = [data.run, ...chosen].sort(oldestFirst);
  const byProvider = groupBy(
    sightings.sort((a, b) => oldestFirst(a.run, b.run)),
    ({ name }) => name,
  );
  return {
    series: data.scoring.series,
    runs_in_series: others.length + 1,
    runs: runs.map(({ id, createdAt }) => ({ id, created_at: createdAt, imported: imported.get(id) === true })),
    days: new Set(runs.map(dayOf)).size,
    churn_queries: sample.length,
    providers: data.providers.map(({ name }) => pooled(name, byProvider.get(name) ?? [], sample)),
    agreement,
  };
}
