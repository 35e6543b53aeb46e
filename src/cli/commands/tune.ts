import type { Command } from 'commander';
import { withDecisionFlags } from '../decision.js';
import { mapping, positiveInteger, repeated } from '../options.js';
import { startAttended } from '../start.js';

export function addTune(program: Command): void {
  const declared = program
    .command('tune')
    .description('race the setups under "try", then confirm the winner on queries that the race never saw')
    .argument('[queries]', 'the query file, in place of the one in the settings')
    .option('-y, --yes', 'make paid calls without asking')
    .option('--full', 'print every table, in place of the short report')
    .option('--json', 'print the JSON report')
    .option('--dry-run', 'show the calls and their cost, and stop')
    .option('--new', 'start a new run, although the same one is unfinished')
    .option('--limit <n>', 'use a seeded sample of n queries', positiveInteger)
    .option('--where <field=value>', 'keep the rows that match (repeatable)', repeated)
    .option('--only <provider>', "race only this setup, or this provider's setups (repeatable)", repeated)
    .option('--retry-errors', 'ask again where a provider failed; the winner stays, and the report discloses it')
    .option('--map <field=column>', 'which column holds a field of the queries (repeatable)', mapping)
    .option('--resubmit', 'send again the research jobs whose submit had an unknown outcome')
    .option('--distributed', 'hand the trials to worker processes; needs a Postgres store');
  withDecisionFlags(declared).action(startAttended);
}
