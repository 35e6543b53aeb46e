import type { Command } from 'commander';
import { packagePath } from '../../core/package.js';
import { placeOf, storeOf } from '../options.js';
import { showJson } from '../output.js';

export const DEMO: string = packagePath('examples', 'demo', 'made-up.yaml');

export function addDemo(program: Command): void {
  program
    .command('demo')
    .description('show a decision among made-up providers, with no key and no network')
    .option('--full', 'print every table, in place of the short report')
    .option('--json', 'print the JSON report')
    .action(async ({ json, full }: { json?: boolean; full?: boolean }, command: Command) => {
      const { run } = await import('../../run/run.js');
      const { terminalReport } = await import('../print-report.js');
      const { report } = await run({ config: DEMO, store: await storeOf(command), approve: () => true });
      if (json || !report) return showJson(report);
      const notice = 'This is a demo. Its four providers, their prices and its companies are all made up.';
      process.stdout.write(
        terminalReport(report, { ...placeOf(command), full, notice, app: 'searchproof serve --demo' }),
      );
    });
}
