import type { RunData } from '../../report/data.js';
import { type LatencySpread, latencySpreads } from '../../report/latency.js';
import type { Report } from '../../report/types.js';
import type { Store } from '../../store/store.js';
import type { Section } from '../document.js';

/** All that the report's page draws, in a file or in the app. */
export interface ReportPage {
  report: Report;
  sections: Section[];
  latencies: LatencySpread[];
}

export function reportPage(report: Report, sections: Section[], data?: RunData): ReportPage {
  return { report, sections, latencies: data ? latencySpreads(data) : [] };
}

/** The store's providers in order of first appearance. Its place here gives each its colour and shape in every run. */
export async function paletteOf(store: Store): Promise<string[]> {
  const names = new Set<string>();
  for (const { id } of (await store.runs.list()).reverse()) {
    for (const { name } of (await store.runs.latestScoring(id)).providers) names.add(name);
  }
  return [...names];
}
