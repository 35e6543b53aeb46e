import { type Command, Option } from 'commander';
import { usingStore } from '../options.js';

export function addExport(program: Command): void {
  program
    .command('export')
    .description("write out a run's trials")
    .argument('[run]', 'a run id (default: the latest)')
    .addOption(new Option('--format <format>', 'jsonl has a row for each trial').choices(['jsonl']).default('jsonl'))
    .option('-o, --output <path>', 'write to a file')
    .action(async (id: string | undefined, { output }: { output?: string }, command: Command) => {
      const [{ loadReportData }, { exportRow, streamTrials }, { emit }] = await Promise.all([
        import('../../report/build.js'),
        import('../../report/rows.js'),
        import('../output.js'),
      ]);
      await usingStore(command, async (store) => {
        const data = await loadReportData(store, await store.runs.find(id));
        async function* lines(): AsyncGenerator<string> {
          for await (const trial of streamTrials(data)) yield `${JSON.stringify(exportRow(data, trial))}\n`;
        }
        await emit(lines(), output);
      });
    });
}
