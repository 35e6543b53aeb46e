// The shared folders' functions, given the features and the protocols.
import { type Config, checkSettings } from '../config/config.js';
import { DEFAULT_DECISION, type Decision } from '../config/decision.js';
import type { Registry } from '../config/registry.js';
import { type Place, readSource, type Source } from '../config/source.js';
import { InputError } from '../core/errors.js';
import type { Run, Scoring } from '../core/run.js';
import type { Feature } from '../features/feature.js';
import type { Section } from '../render/document.js';
import { outlineOf } from '../render/outline.js';
import { measure } from '../report/core.js';
import { amended, type RunData, readRun } from '../report/data.js';
import type { Report } from '../report/types.js';
import type { Store } from '../store/store.js';
import { PROTOCOLS } from './choose.js';
import { FEATURES } from './protocol.js';

export const REGISTRY: Registry<Feature> = { features: FEATURES, protocols: PROTOCOLS };

/** @throws InputError that lists every mistake, each with its line. */
export function checkConfig(source: Source, place: Place): Config {
  return checkSettings(REGISTRY, source, place);
}

export async function loadConfig(place: Place): Promise<Config> {
  return checkConfig(await readSource(place), place);
}

/** One scoring of a run, by default its last finished one, as the machines left it. */
export function loadRunData(store: Store, run: Run, scoring?: Scoring): Promise<RunData> {
  return readRun(REGISTRY, store, run, scoring);
}

/** The same as reports see it: with people's labels in place of the machine's. */
export async function loadReportData(store: Store, run: Run, scoring?: Scoring): Promise<RunData> {
  return amended(await loadRunData(store, run, scoring));
}

/** The same for `RUN`, or for its scoring N as `RUN@N`. With `unfinished`, a plain name means its latest scoring. */
export async function loadNamed(store: Store, name = 'latest', { unfinished = false } = {}): Promise<RunData> {
  const [, id, number] = name.match(/^([^@]*)(?:@(.*))?$/s) ?? [];
  const run = await store.runs.find(id || undefined);
  const all = await store.runs.scorings(run.id);
  const named = all.find((scoring) => String(scoring.number) === number);
  if (number !== undefined && !named)
    throw new InputError(`Run ${run.id} has no scoring ${number}. "searchproof runs show ${run.id}" lists them.`);
  return loadReportData(store, run, named ?? (unfinished ? all.at(-1) : undefined));
}

/** Measures a run once, and gives its report under any `decision`. `slices` are fields to slice by, beside `type` and `hard`. */
export async function reporterOn(data: RunData, slices?: string[]): Promise<(decision: Decision) => Promise<Report>> {
  const under = await measure(data, slices);
  return async (decision) => {
    const report: Report = under(decision);
    for (const part of FEATURES.flatMap((feature) => feature.report ?? [])) {
      const { fields, metrics, warnings = [] } = await part(data, report);
      Object.assign(report, fields);
      for (const provider of report.providers) Object.assign(provider.metrics, metrics?.[provider.name]);
      report.warnings.push(...warnings);
    }
    return report;
  };
}

export async function reportOn(data: RunData, slices?: string[], decision = DEFAULT_DECISION): Promise<Report> {
  return (await reporterOn(data, slices))(decision);
}

/** The report of a run's latest scoring: a pure function of the store and the reader's settings. */
export async function buildReport(store: Store, run: Run, decision?: Decision): Promise<Report> {
  return reportOn(await loadReportData(store, run, await store.runs.latestScoring(run.id)), [], decision);
}

export function sectionsOf(report: Report): Section[] {
  return outlineOf(FEATURES, report);
}

/** What the features say ahead of the verdict. */
export function leadOf(report: Report): Section[] {
  return FEATURES.flatMap(({ lead }) => lead?.(report) ?? []);
}
