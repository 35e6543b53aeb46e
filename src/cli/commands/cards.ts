import type { Command } from 'commander';
import type { CardBuildOptions } from '../../features/cards/build/build.js';
import type { AttendFlags } from '../attend.js';
import { mapping, placeOf, positiveInteger, repeated } from '../options.js';
import { showJson } from '../output.js';

export function addCards(program: Command): void {
  program
    .command('cards')
    .description('scoring cards, for queries that have no one-line answer')
    .command('build')
    .description('research each query that has no card, through all the providers, and write one')
    .argument('[queries]', 'the query file, in place of the one in the settings')
    .option('-o, --output <file>', 'where to write (default: the file itself if it is JSONL, else NAME.cards.jsonl)')
    .option('-y, --yes', 'make paid calls without asking')
    .option('--json', 'print the outcome as JSON')
    .option('--dry-run', 'show the calls and their cost, and stop')
    .option('--refresh', 'also rebuild the time-sensitive cards')
    .option('--all', 'also rebuild every card that was not written today')
    .option('--limit <n>', 'only the seeded sample that "run --limit n" asks', positiveInteger)
    .option('--where <field=value>', 'keep the rows that match (repeatable)', repeated)
    .option('--only <provider>', 'use only this provider (repeatable)', repeated)
    .option('--map <field=column>', 'which column holds a field of the queries (repeatable)', mapping)
    .action(async (queries: string | undefined, flags: AttendFlags & CardBuildOptions, command: Command) => {
      const { attendBuild } = await import('../cards-first.js');
      const build = await attendBuild({ ...flags, ...placeOf(command), queries }, flags);
      const { file, plan, built, toVerify, failed, pending, spentUsd } = build;
      const planned = { planned: plan.queries, estimated_usd: plan.usd };
      if (flags.json) showJson({ file, ...planned, built, to_verify: toVerify, failed, pending, spent_usd: spentUsd });
    });
}
