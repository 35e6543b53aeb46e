import type { Command } from 'commander';
import { withDecisionFlags } from '../decision.js';
import { mapping, positiveInteger, repeated } from '../options.js';
import { startAttended } from '../start.js';

export function addRun(program: Command): void {
  const declared = program
    .command('run')
    .description('compare the providers on a query set, or go on with the same run if it is unfinished')
    .argument('[queries]', 'the query file, in place of the one in the settings')
    .option('-y, --yes', 'make paid calls without asking')
    .option('--full', 'print every table, in place of the short report')
    .option('--json', 'print the JSON report')
    .option('--dry-run', 'show the calls and their cost, and stop')
    .option('--new', 'start a new run, although the same one is unfinished')
    .option('--limit <n>', 'ask a seeded sample of n queries; with --continue, grow the run to n', positiveInteger)
    .option('--where <field=value>', 'keep the rows that match (repeatable)', repeated)
    .option('--only <provider>', 'use only this provider (repeatable)', repeated)
    .option('--continue <run>', 'add to a finished run: more queries, another provider, or --retry-errors')
    .option('--retry-errors', 'ask again where a provider failed; the report discloses it')
    .option('--map <field=column>', 'which column holds a field of the queries (repeatable)', mapping)
    .option('--resubmit', 'send again the research jobs whose submit had an unknown outcome')
    .option('--refresh-cards', 'rebuild the time-sensitive scoring cards first')
    .option('--rebuild-cards', 'rebuild every scoring card that was not written today first')
    .option('--distributed', 'hand the trials to worker processes; needs a Postgres store');
  withDecisionFlags(declared).action(startAttended);
}
