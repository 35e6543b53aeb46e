import type { Command } from 'commander';
import { EXIT } from '../exit.js';

const MOST_SHOWN = 30;

export function addVerify(program: Command): void {
  program
    .command('verify')
    .description("check a bundle's files and work its figures out again, offline")
    .argument('<bundle>', 'a folder that "export --format bundle" wrote')
    .action(async (folder: string) => {
      const [{ verifyBundle }, { describeProblem }, { count }, { show }] = await Promise.all([
        import('../../bundle/verify.js'),
        import('../../core/errors.js'),
        import('../../core/words.js'),
        import('../output.js'),
      ]);
      const { faults, recomputed, unverified } = await verifyBundle(folder);
      const list = (text: string, items: string[]): void => {
        if (items.length === 0) return;
        show({ kind: 'text', text });
        show({ kind: 'list', items });
      };
      if (faults.length > 0) {
        const more = faults.length > MOST_SHOWN ? [`And ${faults.length - MOST_SHOWN} more.`] : [];
        const shown = faults.slice(0, MOST_SHOWN).map(describeProblem);
        list(`${folder} does not verify. It has ${count(faults.length, 'fault')}:`, [...shown, ...more]);
        process.exitCode = EXIT.checkFailed;
      } else list(`${folder} verifies. Recomputed:`, recomputed);
      list('Not verified:', unverified);
    });
}
