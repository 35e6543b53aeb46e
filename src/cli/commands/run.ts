import type { Command } from 'commander';
import { withDecisionFlags } from '../decision.js';
import { mapping, positiveInteger, repeated } from '../options.js';
import { startAttended } from '../start.js';

/** What `run` and `tune` share. Three of the flags mean something a little different to each. */
function starting(command: Command, meanings: Record<'limit' | 'only' | 'retryErrors', string>): Command {
  return command
    .argument('[queries]', 'the query file, in place of the one in the settings')
    .option('-y, --yes', 'make paid calls without asking')
    .option('--full', 'print every table, in place of the short report')
    .option('--json', 'print the JSON report')
    .option('--dry-run', 'show the calls and their cost, and stop')
    .option('--new', 'start a new run, although the same one is unfinished')
    .option('--limit <n>', meanings.limit, positiveInteger)
    .option('--where <field=value>', 'keep the rows that match (repeatable)', repeated)
    .option('--only <provider>', meanings.only, repeated)
    .option('--retry-errors', meanings.retryErrors)
    .option('--map <field=column>', 'which column holds a field of the queries (repeatable)', mapping)
    .option('--resubmit', 'send again the research jobs whose submit had an unknown outcome')
    .option('--distributed', 'hand the trials to worker processes; needs a Postgres store')
    .action(startAttended);
}

export function addRun(program: Command): void {
  const run = starting(program.command('run'), {
    limit: 'ask a seeded sample of n queries; with --continue, grow the run to n',
    only: 'use only this provider (repeatable)',
    retryErrors: 'ask again where a provider failed; the report discloses it',
  })
    .description('compare the providers on a query set, or go on with the same run if it is unfinished')
    .option('--continue <run>', 'add to a finished run: more queries, another provider, or --retry-errors')
    .option('--refresh-cards', 'rebuild the time-sensitive scoring cards first')
    .option('--rebuild-cards', 'rebuild every scoring card that was not written today first');
  withDecisionFlags(run);
}

export function addTune(program: Command): void {
  const tune = starting(program.command('tune'), {
    limit: 'use a seeded sample of n queries',
    only: "race only this setup, or this provider's setups (repeatable)",
    retryErrors: 'ask again where a provider failed; the winner stays, and the report discloses it',
  }).description('race the setups under "try", then confirm the winner on queries that the race never saw');
  withDecisionFlags(tune);
}
