import type { Command } from 'commander';
import type { RescoreOptions } from '../../run/rescore.js';
import type { AttendFlags } from '../attend.js';
import { mapping, placeOf } from '../options.js';

export function addRescore(program: Command): void {
  program
    .command('rescore')
    .description('parse, answer and judge a run again from its stored replies; never calls a provider')
    .argument('[run]', 'a run id (default: the latest)')
    .option('-y, --yes', 'make paid model calls without asking')
    .option('--full', 'print every table, in place of the short report')
    .option('--json', 'print the JSON report')
    .option(
      '--queries <file>',
      'the same queries with new criteria (default: the file in the settings, if the run came from it)',
    )
    .option('--map <field=column>', 'which column holds a field of the queries (repeatable)', mapping)
    .action(async (run: string | undefined, flags: AttendFlags & RescoreOptions, command: Command) => {
      const { attendRun } = await import('../attend.js');
      const { rescore } = await import('../../run/rescore.js');
      await attendRun({ ...flags, ...placeOf(command) }, (controls) =>
        rescore({ ...placeOf(command), ...controls, run, queries: flags.queries, map: flags.map }),
      );
    });
}
