import { coreReport } from './core.js';
import type { RunData } from './data.js';
import type { ReportPart } from './part.js';
import type { Report } from './types.js';

/** The core report with each part's additions. `slices` are fields to slice by, beside `type` and `hard`. */
export async function composeReport(
  parts: ReportPart<object>[],
  data: RunData,
  slices: string[] = [],
): Promise<Report> {
  const report: Report = await coreReport(data, slices);
  for (const part of parts) {
    const { fields, metrics, warnings = [] } = await part(data, report);
    Object.assign(report, fields);
    for (const provider of report.providers) Object.assign(provider.metrics, metrics?.[provider.name]);
    report.warnings.push(...warnings);
  }
  return report;
}
