import type { Command } from 'commander';
import { packagePath } from '../../core/package.js';
import { placeOf } from '../options.js';

export function addDemo(program: Command): void {
  program
    .command('demo')
    .description('run the bundled example: fictional companies, no key and no network')
    .option('--json', 'print the JSON report')
    .action(async (flags: { json?: boolean }, command: Command) => {
      const { attendRun } = await import('../attend.js');
      const { run } = await import('../../run/run.js');
      const { findStore } = await import('../../config/config.js');
      const place = {
        config: packagePath('examples', 'demo', 'searchproof.yaml'),
        store: await findStore(placeOf(command)),
      };
      await attendRun(flags, (controls) => run({ ...place, ...controls }));
    });
}
