import { type Command, Option } from 'commander';
import type { ReportFormat } from '../../render/render.js';
import { repeated, usingStore } from '../options.js';

const FORMATS: ReportFormat[] = ['text', 'json', 'md', 'csv'];

interface Flags {
  format?: ReportFormat;
  json?: boolean;
  output?: string;
  by?: string[];
}

export function addReport(program: Command): void {
  program
    .command('report')
    .description("print a run's report")
    .argument('[run]', 'a run id (default: the latest)')
    .addOption(new Option('--format <format>', "default: the output file's extension, else text").choices(FORMATS))
    .option('--json', 'the same as --format json')
    .option('-o, --output <file>', 'write to a file')
    .option('--by <field>', 'also slice by this field of the queries (repeatable)', repeated)
    .action(async (id: string | undefined, { format, json, output, by }: Flags, command: Command) => {
      const [{ buildReport }, { renderReport }, { emit, styleOf }] = await Promise.all([
        import('../../report/build.js'),
        import('../../render/render.js'),
        import('../output.js'),
      ]);
      const report = await usingStore(command, async (store) => buildReport(store, await store.runs.find(id), by));
      const chosen = format ?? (json ? 'json' : FORMATS.find((known) => output?.endsWith(`.${known}`))) ?? 'text';
      await emit([await renderReport(report, chosen, output ? undefined : styleOf(process.stdout))], output);
    });
}
