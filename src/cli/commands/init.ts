import type { Command } from 'commander';
import { listOf } from '../../core/words.js';
import { placeOf } from '../options.js';

export function addInit(program: Command): void {
  program
    .command('init')
    .description('write commented settings, their JSON Schema and three sample queries')
    .option('--schema', 'write only the schema, as after an upgrade')
    .action(async ({ schema }: { schema?: boolean }, command: Command) => {
      const [{ writeSchema, writeStarterFiles }, { show }] = await Promise.all([
        import('../../run/providers-starter.js'),
        import('../output.js'),
      ]);
      const { config } = placeOf(command);
      const file = config ?? 'searchproof.yaml';
      if (schema) return show({ kind: 'text', text: `Wrote ${await writeSchema(file)}.` });
      const { written, found } = await writeStarterFiles(file);
      const lines = [
        `Wrote ${listOf(written)}.`,
        found.length > 0
          ? `Keys were found for ${listOf(found)}.`
          : "No vendor's key was found, so only wikipedia is switched on. Put keys in a .env file, and uncomment their vendors.",
        `Put your own questions in the query file, then: searchproof run${config ? ` -c ${config}` : ''}`,
      ];
      for (const text of lines) show({ kind: 'text', text });
    });
}
