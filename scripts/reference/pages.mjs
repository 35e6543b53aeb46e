import { readFileSync } from 'node:fs';
import { packagePath } from '../../src/core/package.js';
import { commandsReference } from './commands.mjs';
import { settingsReference } from './settings.mjs';

const MARK = '<!-- "npm run docs" writes the rest. -->';

/** Each page that ends in generated lists, with the text that it should have. */
export function referencePages() {
  return Object.entries({ settings: settingsReference, commands: commandsReference }).map(([name, lists]) => {
    const file = packagePath('docs', `${name}.md`);
    const [written] = readFileSync(file, 'utf8').split(MARK);
    return { file, text: `${written}${MARK}\n\n${lists()}\n` };
  });
}
