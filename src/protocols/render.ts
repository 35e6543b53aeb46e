import { reasonSections } from '../features/compare/index.js';
import { reportToCsv } from '../render/csv.js';
import { sectionsToMarkdown } from '../render/markdown.js';
import { sectionsToText, type TextStyle } from '../render/text.js';
import type { RunData } from '../report/data.js';
import type { Report } from '../report/types.js';
import { sectionsOf } from './composed.js';

export type ReportFormat = 'text' | 'json' | 'md' | 'csv' | 'html' | 'memo';

/** With the run's `data`, HTML also draws the distributions of latency and quotes a comparing judge, and the memo has examples. */
export async function renderReport(
  report: Report,
  format: ReportFormat,
  style: TextStyle = { width: 120, colour: false },
  data?: RunData,
): Promise<string> {
  switch (format) {
    case 'text':
      return sectionsToText(sectionsOf(report), style);
    case 'json':
      return `${JSON.stringify(report, null, 2)}\n`;
    case 'md':
      return sectionsToMarkdown(`searchproof report ${report.run.id}`, sectionsOf(report));
    case 'csv':
      return reportToCsv(report);
    case 'html': {
      const reasons = data ? await reasonSections(report, data) : [];
      const sections = sectionsOf(report).flatMap((it) => (it.id === 'comparisons' ? [it, ...reasons] : it));
      return (await import('../render/html/file.js')).reportToHtml(report, sections, data);
    }
    case 'memo':
      return (await import('../render/html/memo-file.js')).reportToMemo(report, data);
  }
}
