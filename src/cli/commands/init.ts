import { existsSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { type Command, Option } from 'commander';
import { InputError, onFile } from '../../core/errors.js';
import { packagePath } from '../../core/package.js';
import { listOf } from '../../core/words.js';
import { placeOf } from '../options.js';
import { show } from '../output.js';

async function copyExamples(): Promise<string[]> {
  const file = 'examples';
  if (existsSync(file))
    throw new InputError({ file, message: 'This already exists.', fix: 'Remove it, or work in another folder.' });
  const filter = (path: string): boolean => !path.endsWith('.searchproof');
  await onFile(file, cp(packagePath('examples'), file, { recursive: true, filter }));
  return [
    'Wrote examples/. Start its stand-in with: node examples/stand-in/server.mjs',
    `Then follow a job's page: ${packagePath('README.md')}`,
  ];
}

export function addInit(program: Command): void {
  program
    .command('init')
    .description('write commented settings, their JSON Schema and three sample queries')
    .option('--schema', 'write only the schema, as after an upgrade')
    .addOption(new Option('--examples', 'write only the runnable examples, to examples/').conflicts('schema'))
    .addOption(
      new Option('--tune', 'give each vendor that is switched on a "try", for tune').conflicts(['schema', 'examples']),
    )
    .action(async ({ schema, examples, tune }: Record<string, boolean | undefined>, command: Command) => {
      const { writeSchema, writeStarterFiles } = await import('../../run/providers/starter.js');
      if (examples) return console.log((await copyExamples()).join('\n'));
      const { config } = placeOf(command);
      const file = config ?? 'searchproof.yaml';
      if (schema) return show({ kind: 'text', text: `Wrote ${await writeSchema(file)}.` });
      const { written, found } = await writeStarterFiles(file, tune);
      const run = `searchproof run${config ? ` -c ${config}` : ''}`;
      const lines = [
        `Wrote ${listOf(written)}.`,
        found.length > 0
          ? `Keys were found for ${listOf(found)}.`
          : "No vendor's key was found, so only wikipedia is switched on. Put keys in a .env file, and uncomment their vendors.",
        `Try the sample queries with "${run}", or your own file or spreadsheet with "${run} FILE".`,
        ...(tune ? [`With 60 queries or more, race the setups with "${run.replace('run', 'tune')} FILE".`] : []),
      ];
      for (const text of lines) show({ kind: 'text', text });
    });
}
