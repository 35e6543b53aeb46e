import { type Command, Option } from 'commander';
import type { ReportFormat } from '../../protocols/render.js';
import { decisionOf, withDecisionFlags } from '../decision.js';
import { placeOf, repeated, usingStore } from '../options.js';
import { emit } from '../output.js';

const FORMATS: ReportFormat[] = ['text', 'json', 'md', 'csv', 'html', 'memo'];

interface Flags {
  format?: ReportFormat;
  json?: boolean;
  full?: boolean;
  output?: string;
  by?: string[];
}

export function addReport(program: Command): void {
  withDecisionFlags(program.command('report'))
    .description("print a run's report")
    .argument('[run]', 'a run id, or RUN@N for one scoring (default: the latest)')
    .addOption(
      new Option(
        '--format <format>',
        "memo is one page of HTML for whoever signs; default: the output file's extension, else the short report",
      ).choices(FORMATS),
    )
    .option('--full', 'print every table; the same as --format text')
    .option('--json', 'the same as --format json')
    .option('-o, --output <file>', 'write to a file')
    .option('--by <field>', 'also slice by this field of the queries (repeatable)', repeated)
    .action(async (id: string | undefined, { format, json, full, output, by }: Flags, command: Command) => {
      const { loadNamed, reportOn } = await import('../../protocols/composed.js');
      const { renderReport } = await import('../../protocols/render.js');
      const { terminalReport } = await import('../print-report.js');
      const { requireCurrent } = await import('../../config/decision.js');
      const chosen = format ?? (json ? 'json' : FORMATS.find((known) => output?.endsWith(`.${known}`))) ?? 'text';
      const decision = await decisionOf(command);
      const text = await usingStore(command, async (store) => {
        const data = await loadNamed(store, id);
        requireCurrent(decision, data.providers);
        const report = await reportOn(data, by, decision);
        if (chosen !== 'text' || output) return renderReport(report, chosen, undefined, data);
        return terminalReport(report, { ...placeOf(command), full: Boolean(full || format || by) });
      });
      await emit([text], output);
    });
}
