import type { Command } from 'commander';
import { describeProblem } from '../../core/errors.js';
import { count } from '../../core/words.js';
import { EXIT } from '../exit.js';
import { show } from '../output.js';

const MOST_SHOWN = 30;

export function addVerify(program: Command): void {
  program
    .command('verify')
    .description("check a bundle's files and work its figures out again, offline")
    .argument('<bundle>', 'a folder that "export --format bundle" wrote')
    .action(async (folder: string) => {
      const { verifyBundle } = await import('../../bundle/verify.js');
      const { faults, corrected, recomputed, unverified } = await verifyBundle(folder);
      const list = (text: string, items: string[]): void => {
        if (items.length === 0) return;
        show({ kind: 'text', text });
        const more = items.length > MOST_SHOWN ? [`And ${items.length - MOST_SHOWN} more.`] : [];
        show({ kind: 'list', items: [...items.slice(0, MOST_SHOWN), ...more] });
      };
      if (faults.length > 0) {
        list(`${folder} does not verify. It has ${count(faults.length, 'fault')}:`, faults.map(describeProblem));
        process.exitCode = EXIT.checkFailed;
      } else list(`${folder} verifies. Recomputed:`, recomputed);
      for (const { now, changes } of corrected)
        list(`A rule was corrected after this bundle was made. ${now} Go by the new result:`, changes);
      list('Not verified:', unverified);
    });
}
