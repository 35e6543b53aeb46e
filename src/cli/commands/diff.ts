import type { Command } from 'commander';
import { usingStore } from '../options.js';

interface Flags {
  json?: boolean;
  failOnRegression?: boolean;
}

export function addDiff(program: Command): void {
  program
    .command('diff')
    .description('show how each provider changed between two runs')
    .argument('[base]', 'the earlier run (default: the last finished one before the new run)')
    .argument('[new]', 'the later run (default: the latest)')
    .option('--json', 'print JSON')
    .option('--fail-on-regression', "exit 1 if a provider's score dropped significantly")
    .action(async (baseId: string | undefined, nextId: string | undefined, flags: Flags, command: Command) => {
      const [{ diffRuns }, { runsToCompare }, { diffSections }, { sectionsToText }, output, { EXIT }] =
        await Promise.all([
          import('../../run/diff.js'),
          import('../../features/history/diff/earlier.js'),
          import('../../features/history/diff/sections.js'),
          import('../../render/text.js'),
          import('../output.js'),
          import('../exit.js'),
        ]);
      const diff = await usingStore(command, async (store) =>
        diffRuns(store, ...(await runsToCompare(store, baseId, nextId))),
      );
      if (flags.json) output.showJson(diff);
      else await output.emit([sectionsToText(diffSections(diff), output.styleOf(process.stdout))]);
      if (!flags.failOnRegression) return;
      for (const { code, message } of diff.notes) if (code === 'not_compared') output.say(`Warning: ${message}`);
      for (const { message } of diff.regressions) output.say(`Regression: ${message}`);
      if (diff.regressions.length > 0) process.exitCode = EXIT.checkFailed;
    });
}
