import type { Command } from 'commander';
import type { ScheduleOptions } from '../../cluster/schedules.js';
import { placeOf } from '../options.js';
import { say, show, showJson } from '../output.js';

type AddFlags = Pick<ScheduleOptions, 'name' | 'queries' | 'webhook'> & { timezone?: string; json?: boolean };

const load = () => import('../../cluster/schedules.js');

export function addSchedule(program: Command): void {
  const schedule = program
    .command('schedule')
    .description('have workers repeat a run at set times; needs a Postgres store');

  schedule
    .command('add')
    .description("repeat today's settings and query set; needs budget_usd")
    .argument('<cron>', 'when, such as "0 6 * * 1" for Mondays at 06:00')
    .option('--tz, --timezone <zone>', 'the time zone of that pattern (default: UTC)')
    .option('--name <name>', 'what to call it')
    .option('--queries <file>', 'the query file, in place of the one in the settings')
    .option('--webhook <variable>', "the workers' variable that holds a Slack-compatible URL for regressions")
    .option('--json', 'print JSON')
    .action(async (cron: string, { timezone, json, ...flags }: AddFlags, command: Command) => {
      const [schedules, { showPlan }] = await Promise.all([load(), import('../attend.js')]);
      const { schedule, plan } = await schedules.addSchedule({
        ...flags,
        ...placeOf(command),
        cron,
        timeZone: timezone,
      });
      showPlan(plan, process.stderr);
      if (json) showJson(schedule);
      else console.log(`Added schedule ${schedule.name}. Workers will first run it at ${schedule.next}.`);
    });

  schedule
    .command('list')
    .description('list the schedules, with their next and last run')
    .option('--json', 'print JSON')
    .action(async ({ json }: { json?: boolean }, command: Command) => {
      const listings = await (await load()).listSchedules(placeOf(command));
      if (json) return showJson(listings);
      if (listings.length === 0) return say('No schedules. Add one with "searchproof schedule add".');
      const rows = listings.map(({ name, cron, time_zone, next, running, last }) => [
        name,
        cron,
        time_zone,
        next ?? 'never',
        running ? `${running} (under way)` : (last?.run ?? 'none'),
      ]);
      show({ kind: 'table', columns: ['Name', 'Pattern', 'Time zone', 'Next', 'Latest run'], rows });
      for (const { name, last } of listings)
        if (last) show({ kind: 'text', text: `${name}, ended ${last.at}: ${last.outcome}` });
    });

  schedule
    .command('remove')
    .description('stop a schedule; its runs stay')
    .argument('<name>', "the schedule's name")
    .action(async (name: string, _: unknown, command: Command) => {
      await (await load()).removeSchedule(placeOf(command), name);
      say(`Removed schedule ${name}.`);
    });
}
