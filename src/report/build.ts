import type { Run } from '../core/run.js';
import { answerPart } from '../features/answers/report/part.js';
import { cardPart } from '../features/cards/report/part.js';
import { withFoundPages } from '../features/grades/report/found.js';
import { gradePart } from '../features/grades/report/part.js';
import { historyPart } from '../features/history/part.js';
import { researchPart } from '../features/research/report/part.js';
import { withHumanLabels } from '../features/review/report/overrides.js';
import { reviewPart } from '../features/review/report/part.js';
import type { Store } from '../store/store.js';
import { coreReport } from './core.js';
import { loadRunData, type RunData } from './data.js';
import type { Report } from './types.js';

const PARTS = [answerPart, gradePart, researchPart, cardPart, reviewPart, historyPart];

/** Adds the pages that people found, and puts their labels in place of the machine's. */
export async function withReview(data: RunData): Promise<RunData> {
  return withHumanLabels(await withFoundPages(data));
}

/** A run's latest scoring as reports see it: with people's labels in place of the machine's. */
export async function loadReportData(store: Store, run: Run): Promise<RunData> {
  return withReview(await loadRunData(store, run));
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
