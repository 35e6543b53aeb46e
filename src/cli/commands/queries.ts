import { type Command, InvalidArgumentError, Option } from 'commander';
import type { AttendFlags } from '../attend.js';
import { mapping, placeOf, positiveInteger, repeated } from '../options.js';
import type { AddFlags } from '../queries/add.js';
import type { CheckFlags } from '../queries/check.js';
import type { OutputFlags } from '../queries/files.js';
import type { SampleFlags } from '../queries/sample.js';

function wholeNumber(text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw new InvalidArgumentError('Give a whole number.');
  return Number(text);
}

export function addQueries(program: Command): void {
  const queries = program.command('queries').description('convert, check, sample and add to query sets');
  const subcommand = (name: string, description: string): Command =>
    queries
      .command(name)
      .description(description)
      .option('--map <field=column>', 'which column holds a field (repeatable)', mapping);
  const output = ['-o, --output <file>', 'write to a .jsonl, .json, .csv, .tsv or .yaml file'] as const;

  subcommand('convert', 'print a query file as standard rows, in JSONL')
    .argument('[file]', 'the query file, in place of the one in the settings')
    .option(...output)
    .action(async (file: string | undefined, flags: OutputFlags, command: Command) => {
      await (await import('../queries/convert.js')).convert(file, flags, placeOf(command));
    });

  subcommand('check', 'list bad rows, and what would make the set a better test')
    .argument('[file]', 'the query file, in place of the one in the settings')
    .option('--json', 'print JSON')
    .action(async (file: string | undefined, flags: CheckFlags, command: Command) => {
      await (await import('../queries/check.js')).check(file, flags, placeOf(command));
    });

  subcommand('sample', 'draw distinct queries from a log, or from traces of OpenTelemetry, LangSmith or Langfuse')
    .argument('<log>', 'a file of any size')
    .option('-n, --size <n>', 'how many queries', positiveInteger, 200)
    .option('--seed <n>', 'the same seed draws the same sample', wholeNumber, 1)
    .addOption(
      new Option('--by <what>', 'in proportion to traffic, or evenly by type')
        .choices(['traffic', 'type'])
        .default('traffic'),
    )
    .option('--tool <name>', 'in traces, a tool whose calls are searches (repeatable)', repeated)
    .addOption(
      new Option('--take <what>', "in traces, the search tool's input (the default) or the user's question").choices([
        'search',
        'question',
      ]),
    )
    .option(
      '--where <field=value>',
      'keep the rows or spans that match; the field may be a path (repeatable)',
      repeated,
    )
    .option('--mask', 'replace e-mail addresses, phone numbers and keys with [email], [phone] and [key]')
    .option('--exclude <set>', 'do not draw the queries of this set (repeatable)', repeated)
    .option('--keep <set>', 'put this set before the new queries, and weigh all its rows anew')
    .option(...output)
    .action(async (log: string, flags: SampleFlags) => {
      await (await import('../queries/sample.js')).sample(log, flags);
    });

  queries
    .command('propose')
    .description("propose gold answers where a run's providers agree and a stored result supports them")
    .argument('[run]', 'a run id (default: the latest)')
    .option('-y, --yes', 'make paid model calls without asking')
    .option(...output)
    .action(async (run: string | undefined, flags: OutputFlags & AttendFlags, command: Command) => {
      await (await import('../queries/propose.js')).propose(run, flags, placeOf(command));
    });

  queries
    .command('accept')
    .description('accept, edit or drop the proposed answers in a file, one at a time')
    .argument('<file>', 'a file that "queries propose" wrote')
    .action(async (file: string) => {
      await (await import('../queries/accept.js')).accept(file);
    });

  subcommand('add', 'append one query, such as a failure met in production')
    .argument('<file>', 'the query file or workbook; a text file is created if need be')
    .argument('<query>', 'the text of the query')
    .option('--answer <text>', 'a literal gold answer (repeatable; any one suffices)', repeated)
    .option('--correct-looks-like <text>', 'one line saying what a correct outcome is')
    .option('--must-contain <aspect>', 'an aspect that the answer must cover (repeatable)', repeated)
    .option('--source <domain-or-url>', 'an acceptable source (repeatable)', repeated)
    .option('--id <id>', 'by default, derived from the text')
    .option('--type <type>', 'the kind of query, by which the report is sliced')
    .option('--notes <text>', 'such as where it failed')
    .option('--origin <text>', 'where it came from, such as "support ticket"')
    .option('--expires <date>', 'retire the row after this date')
    .option('--hard', 'put it in the slice that decides first')
    .option('--unanswerable', 'the right outcome is to decline')
    .option('--time-sensitive', 'judge it afresh on every run')
    .option('--tuning', 'it was used to build the agent, so runs leave it out')
    .action(async (file: string, query: string, flags: AddFlags, command: Command) => {
      await (await import('../queries/add.js')).add(file, query, flags, placeOf(command));
    });
}
