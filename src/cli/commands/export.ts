import { type Command, Option } from 'commander';
import type { RunData } from '../../report/data.js';
import { usingStore } from '../options.js';

async function exportTrec(data: RunData, output: string | undefined): Promise<void> {
  const [{ namesFolder, trecRuns, writeTrecFolder }, { emit, say }] = await Promise.all([
    import('../../render/trec-files.js'),
    import('../output.js'),
  ]);
  if (output === undefined || !namesFolder(output)) return emit(trecRuns(data), output);
  for (const file of await writeTrecFolder(data, output)) say(`Wrote ${file}`);
}

export function addExport(program: Command): void {
  program
    .command('export')
    .description("write out a run's trials")
    .argument('[run]', 'a run id (default: the latest)')
    .addOption(
      new Option('--format <format>', 'jsonl has a row for each trial; trec has runs and qrels')
        .choices(['jsonl', 'trec'])
        .default('jsonl'),
    )
    .option('-o, --output <path>', 'write to a file; for trec, a folder gets a run for each provider and the qrels')
    .action(
      async (id: string | undefined, { format, output }: { format: string; output?: string }, command: Command) => {
        const [{ loadReportData }, { exportLines }, { emit }] = await Promise.all([
          import('../../report/build.js'),
          import('../../report/rows.js'),
          import('../output.js'),
        ]);
        await usingStore(command, async (store) => {
          const data = await loadReportData(store, await store.runs.find(id));
          if (format === 'trec') return exportTrec(data, output);
          await emit(exportLines(data), output);
        });
      },
    );
}
