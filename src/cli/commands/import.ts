import type { Command } from 'commander';
import { storeOf } from '../options.js';
import { say } from '../output.js';

export function addImport(program: Command): void {
  program
    .command('import')
    .description("add a bundle's run to the store")
    .argument('<bundle>', 'a folder that "export --format bundle" wrote')
    .action(async (folder: string, _: unknown, command: Command) => {
      const { importBundle } = await import('../../bundle/import.js');
      const { runId, added, complete, withheld } = await importBundle(folder, await storeOf(command));
      if (!added) return console.log(`The store already has run ${runId}. Nothing was changed.`);
      console.log(`Imported run ${runId}.`);
      say(`"searchproof report ${runId}" shows it. If someone else made it, check it with "searchproof verify".`);
      if (withheld) say('Its texts are withheld, so it cannot be rescored or continued.');
      else if (!complete)
        say('It is unfinished: "searchproof run" with the same queries and settings goes on with it.');
    });
}
