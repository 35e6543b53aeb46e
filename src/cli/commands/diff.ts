import type { Command } from 'commander';
import { InputError } from '../../core/errors.js';
import { printable, sectionsToText } from '../../render/text.js';
import { EXIT } from '../exit.js';
import { placeOf, repeated } from '../options.js';
import { emit, say, showJson, styleOf } from '../output.js';

interface Flags {
  json?: boolean;
  failOnRegression?: boolean;
  accept?: boolean;
  only?: string[];
  minScore?: number;
  maxWaitRise?: number;
  maxCostRise?: number;
}

const percentage = (text: string): number => Number(text.replace(/%$/, '') || Number.NaN);

export function addDiff(program: Command): void {
  program
    .command('diff')
    .description('show how each provider changed between two runs, and whether the later one passes the gate')
    .argument('[base]', 'the earlier run, or RUN@N for one scoring (default: the last that measured fully and passed)')
    .argument('[new]', 'the later run (default: the latest)')
    .option('--json', 'print JSON')
    .option('--fail-on-regression', 'exit 1 if a provider regressed, or if the gate could not tell')
    .option('--only <provider>', 'watch only this provider (repeatable)', repeated)
    .option('--min-score <percent>', 'a floor for the headline score', percentage)
    .option('--max-wait-rise <percent>', 'how much longer the p50 or p95 wait may get', percentage)
    .option('--max-cost-rise <percent>', 'how much dearer a query may get', percentage)
    .option('--accept', 'make the new run the level that later runs are held to')
    .action(async (base: string | undefined, run: string | undefined, flags: Flags, command: Command) => {
      const { diff } = await import('../../run/diff.js');
      const { diffSections } = await import('../../features/history/diff/sections.js');
      const { gateLines } = await import('../../features/history/gate/gate.js');
      const { json, failOnRegression, accept, only } = flags;
      const gate = {
        only,
        min_score_percent: flags.minScore,
        max_wait_rise_percent: flags.maxWaitRise,
        max_cost_rise_percent: flags.maxCostRise,
      };
      const found = await diff({ ...placeOf(command), base, run, gate, accept });
      if (!found.base && !failOnRegression && !accept)
        throw new InputError(
          'No earlier finished run shares a provider with this one, so there is nothing to compare. Make another run first.',
        );
      const lines = gateLines(found.gate).map(printable);
      const sections = found.base ? `\n${sectionsToText(diffSections(found), styleOf(process.stdout))}` : '';
      if (json) showJson(found);
      else await emit([`${lines.join('\n')}\n${sections}`]);
      if (!failOnRegression || found.gate.outcome === 'passed') return;
      for (const line of lines) say(line);
      process.exitCode = EXIT.checkFailed;
    });
}
