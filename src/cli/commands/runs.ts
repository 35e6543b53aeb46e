import type { Command } from 'commander';
import { formatMoment } from '../../render/document.js';
import { usingStore } from '../options.js';
import { say, show, showJson } from '../output.js';

export function addRuns(program: Command): void {
  const runs = program.command('runs').description('list, show, cancel or remove stored runs');

  runs
    .command('list', { isDefault: true })
    .description('list the runs, newest first')
    .option('--json', 'print JSON')
    .action(async ({ json }: { json?: boolean }, command: Command) => {
      const { listRuns } = await import('../../report/listing.js');
      const listings = await usingStore(command, listRuns);
      if (json) return showJson(listings);
      if (listings.length === 0)
        return say('No runs yet. Start one with "searchproof run", or try "searchproof demo".');
      const rows = listings.map((run) => [
        run.id,
        formatMoment(run.created_at),
        run.protocol,
        String(run.queries),
        run.complete ? 'complete' : `${run.pending} pending`,
        run.providers.join(', '),
      ]);
      show({ kind: 'table', columns: ['Run', 'Started (UTC)', 'Protocol', 'Queries', 'State', 'Providers'], rows });
    });

  runs
    .command('show')
    .description("list a run's scorings; report, export and diff take one as RUN@N")
    .argument('[run]', 'a run id (default: the latest)')
    .option('--json', 'print JSON')
    .action(async (name: string | undefined, { json }: { json?: boolean }, command: Command) => {
      const { listScorings } = await import('../../report/listing.js');
      await usingStore(command, async (store) => {
        const run = await store.runs.find(name);
        const scorings = await listScorings(store, run);
        if (json) return showJson(scorings);
        const rows = scorings.map(({ number, scored_at, queries, complete, changed }) => [
          `${run.id}@${number}`,
          formatMoment(scored_at),
          String(queries),
          complete ? 'complete' : 'unfinished',
          changed.join(', '),
        ]);
        show({ kind: 'table', columns: ['Scoring', 'Scored (UTC)', 'Queries', 'State', 'What changed'], rows });
      });
    });

  runs
    .command('cancel')
    .description('stop a run that another process or the workers are making; it can go on later')
    .argument('[run]', 'a run id (default: the latest)')
    .action(async (name: string | undefined, _: unknown, command: Command) => {
      const { cancelRun } = await import('../../run/cancel.js');
      say(
        `Run ${await usingStore(command, (store) => cancelRun(store, name))} is told to stop. What is done stays stored.`,
      );
    });

  runs
    .command('remove')
    .alias('rm')
    .description('delete a run with its stored replies')
    .argument('<run>', 'a run id')
    .option('-y, --yes', 'do not ask on a terminal')
    .action(async (name: string, { yes }: { yes?: boolean }, command: Command) => {
      const { confirm } = await import('../attend.js');
      await usingStore(command, async (store) => {
        const { id } = await store.runs.find(name);
        if (!yes && process.stdin.isTTY && !(await confirm(`Delete run ${id} and its stored replies?`))) return;
        await store.exclusively(id, () => store.runs.remove(id));
        say(`Removed run ${id}.`);
      });
    });
}
