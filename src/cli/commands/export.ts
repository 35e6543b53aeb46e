import { type Command, Option } from 'commander';
import { InputError } from '../../core/errors.js';
import type { Run } from '../../core/run.js';
import type { RunData } from '../../report/data.js';
import type { Store } from '../../store/store.js';
import { decisionOf } from '../decision.js';
import { usingStore } from '../options.js';
import { emit, say } from '../output.js';

interface Flags {
  format?: string;
  output?: string;
  withhold?: boolean;
}

async function exportTrec(data: RunData, output: string | undefined): Promise<void> {
  const { namesFolder, trecRuns, writeTrecFolder } = await import('../../features/grades/trec/files.js');
  if (output === undefined || !namesFolder(output)) return emit(trecRuns(data), output);
  for (const file of await writeTrecFolder(data, output)) say(`Wrote ${file}`);
}

async function exportFolder(
  store: Store,
  run: Run,
  { output = `bundle-${run.id}`, withhold }: Flags,
  command: Command,
): Promise<void> {
  if (output === '-') throw new InputError('A bundle is a folder. Name one with -o.');
  const { exportBundle } = await import('../../bundle/export.js');
  const { WITHHELD_NOTICE } = await import('../../bundle/pages.js');
  const withheld = await exportBundle(store, run, output, { withhold, decision: await decisionOf(command) });
  say(`Wrote ${output}`);
  say(withheld ? WITHHELD_NOTICE : 'It holds your queries, gold answers and every reply. --withhold leaves those out.');
}

export function addExport(program: Command): void {
  program
    .command('export')
    .description("write out a run's trials, or all its evidence")
    .argument('[run]', 'a run id, or RUN@N for one scoring (default: the latest)')
    .addOption(
      new Option(
        '--format <format>',
        "jsonl and csv have a row for each trial; trec has runs and qrels; bundle is a folder that others can verify (default: the file's extension, else jsonl)",
      ).choices(['jsonl', 'csv', 'trec', 'bundle']),
    )
    .option(
      '-o, --output <path>',
      'write to a file, or a bundle to a folder; for trec, a folder gets a run for each provider and the qrels',
    )
    .option('--withhold', 'leave gold answers and all texts out of a bundle')
    .action(async (id: string | undefined, flags: Flags, command: Command) => {
      const { output, withhold } = flags;
      const named = output?.match(/\.(csv|jsonl)$/i)?.[1]?.toLowerCase();
      const { format = named ?? 'jsonl' } = flags;
      if (withhold && format !== 'bundle') throw new InputError('--withhold goes with --format bundle.');
      if (named && named !== format)
        throw new InputError(`${output} is named as ${named}, but --format is ${format}. Change one of them.`);
      if (/\.(xlsx?|ods|tsv|parquet)$/i.test(output ?? '') && format !== 'trec')
        throw new InputError(
          `export cannot write ${output}. Name a .csv file, which spreadsheets open, or a .jsonl file.`,
        );
      const { loadNamed } = await import('../../protocols/composed.js');
      const { trialsAsCsv, trialsAsJsonl } = await import('../../render/trial-files.js');
      await usingStore(command, async (store) => {
        if (format === 'bundle') return exportFolder(store, await store.runs.find(id), flags, command);
        const data = await loadNamed(store, id);
        if (format === 'trec') return exportTrec(data, output);
        await emit(format === 'csv' ? trialsAsCsv(data) : trialsAsJsonl(data), output);
      });
    });
}
