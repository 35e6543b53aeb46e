import type { Run } from '../core/run.js';
import type { Store } from '../store/store.js';
import { answerPart } from './answers/part.js';
import { cardPart } from './cards/part.js';
import { coreReport } from './core.js';
import { loadRunData, type RunData } from './data.js';
import { withFoundPages } from './grades/found.js';
import { gradePart } from './grades/part.js';
import { historyPart } from './history/part.js';
import { withHumanLabels } from './people/overrides.js';
import { peoplePart } from './people/part.js';
import { researchPart } from './research/part.js';
import type { Report } from './types.js';

const PARTS = [answerPart, gradePart, researchPart, cardPart, peoplePart, historyPart];

/** Adds the pages that people found, and puts their labels in place of the machine's. */
export async function withPeoplesWork(data: RunData): Promise<RunData> {
  return withHumanLabels(await withFoundPages(data));
}

/** A run's latest scoring as reports see it: with people's labels in place of the machine's. */
export async function loadReportData(store: Store, run: Run): Promise<RunData> {
  return withPeoplesWork(await loadRunData(store, run));
}

/** `slices` are fields to slice by, beside `type` and `hard`. */
export async function reportOn(data: RunData, slices: string[] = []): Promise<Report> {
  const report: Report = await coreReport(data, slices);
  for (const part of PARTS) {
    const { fields, metrics, warnings = [] } = await part(data, report);
    Object.assign(report, fields);
    for (const provider of report.providers) Object.assign(provider.metrics, metrics?.[provider.name]);
    report.warnings.push(...warnings);
  }
  return report;
}

/** A run's report: a pure function of the store. */
export async function buildReport(store: Store, run: Run, slices: string[] = []): Promise<Report> {
  return reportOn(await loadReportData(store, run), slices);
}
