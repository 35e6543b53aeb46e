import { type Command, Option } from 'commander';
import type { CheckOptions } from '../../features/judge-check/check.js';
import { sectionsToText } from '../../render/text.js';
import type { AttendFlags } from '../attend.js';
import { EXIT } from '../exit.js';
import { configOf, mapping } from '../options.js';
import { showJson, styleOf } from '../output.js';

export function addJudges(program: Command): void {
  program
    .command('judges')
    .description('measure how far a judge can be trusted')
    .command('check')
    .description('score a judge against the human labels in a file')
    .argument('<file>', 'rows of query, answers, answer and human_correct; or of claim, sources and label')
    .option('--judge <judge>', '"rules" or vendor:model (default: the judge of the settings, else the rules)')
    .addOption(
      new Option('--recorded <name>', 'score the labels that the file records for this judge').conflicts('judge'),
    )
    .option('--map <field=column>', 'which column holds a field (repeatable)', mapping)
    .option('-y, --yes', 'make paid model calls without asking')
    .option('--json', 'print the result as JSON, with every disagreement')
    .action(async (file: string, flags: AttendFlags & CheckOptions, command: Command) => {
      const { attend } = await import('../attend.js');
      const { checkJudge } = await import('../../features/judge-check/check.js');
      const { checkSections } = await import('../review/judge-check.js');
      const { judge, recorded, map } = flags;
      const check = await attend(flags, async (controls) =>
        checkJudge(await configOf(command), file, { ...controls, judge, recorded, map }),
      );
      if (!check) return;
      if (flags.json) showJson(check);
      else process.stdout.write(sectionsToText(checkSections(check), styleOf(process.stdout)));
      if (check.pending > 0) process.exitCode ??= EXIT.pending;
      else if (check.n === 0) process.exitCode = EXIT.checkFailed;
    });
}
