import type { RunData } from './data.js';
import type { ReportPart } from './part.js';
import type { Report } from './types.js';

/** Adds each part's additions to the core report. */
export async function composeReport(parts: ReportPart<object>[], data: RunData, report: Report): Promise<Report> {
  for (const part of parts) {
    const { fields, metrics, warnings = [] } = await part(data, report);
    Object.assign(report, fields);
    for (const provider of report.providers) Object.assign(provider.metrics, metrics?.[provider.name]);
    report.warnings.push(...warnings);
  }
  return report;
}
