// The shared folders' functions, given the features and the protocols.
import { type Config, checkSettings } from '../config/config.js';
import type { Registry } from '../config/registry.js';
import { type Place, readSource, type Source } from '../config/source.js';
import type { Run, Scoring } from '../core/run.js';
import type { Feature } from '../features/feature.js';
import type { Section } from '../render/document.js';
import { outlineOf } from '../render/outline.js';
import { composeReport } from '../report/build.js';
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

/** One scoring of a run, by default its latest, as the machines left it. */
export function loadRunData(store: Store, run: Run, scoring?: Scoring): Promise<RunData> {
  return readRun(REGISTRY, store, run, scoring);
}

/** The same as reports see it: with people's labels in place of the machine's. */
export async function loadReportData(store: Store, run: Run): Promise<RunData> {
  return amended(await loadRunData(store, run));
}

/** `slices` are fields to slice by, beside `type` and `hard`. */
export function reportOn(data: RunData, slices?: string[]): Promise<Report> {
  return composeReport(
    FEATURES.flatMap(({ report }) => report ?? []),
    data,
    slices,
  );
}

/** A run's report: a pure function of the store. */
export async function buildReport(store: Store, run: Run, slices?: string[]): Promise<Report> {
  return reportOn(await loadReportData(store, run), slices);
}

export function sectionsOf(report: Report): Section[] {
  return outlineOf(FEATURES, report);
}
