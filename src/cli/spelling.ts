import { existsSync, realpathSync } from 'node:fs';
import { delimiter, dirname, join, relative, resolve } from 'node:path';
import type { Place } from '../config/source.js';
import { shellWord } from '../core/words.js';

const COMMAND = /(?<=^|["\s])searchproof (?=(run|tune|rescore|report|review|serve|diff|cards|queries)\b)/g;

const foldersUp = (folder: string): string[] =>
  dirname(folder) === folder ? [folder] : [folder, ...foldersUp(dirname(folder))];

/** What starts this very program from the user's shell. npm adds folders to the PATH that the shell does not have. */
function program(): string {
  const script = realpathSync(process.argv[1] ?? '');
  const holdsIt = (folder: string): boolean => {
    const link = join(folder, 'searchproof');
    return (existsSync(link) && realpathSync(link) === script) || existsSync(`${link}.cmd`);
  };
  const path = (process.env.PATH ?? '').split(delimiter).filter((folder) => !folder.includes('node_modules'));
  if (path.some(holdsIt)) return 'searchproof';
  if (foldersUp(resolve('.')).some((folder) => holdsIt(join(folder, 'node_modules', '.bin')))) return 'npx searchproof';
  const near = relative('.', script);
  return `node ${shellWord(near.length < script.length ? near : script)}`;
}

/** Spells the commands in a text so that they work as the program is installed, on the same settings and store. */
export function spellingFor({ config, store }: Place): (text: string) => string {
  // A store's URL may hold a password.
  const shown = store && (/^\w+:\/\/[^/]*:[^/]*@/.test(store) ? 'YOUR_STORE_URL' : store);
  const flags = [...(config ? ['-c', config] : []), ...(shown ? ['--store', shown] : [])].map(shellWord);
  const start = `${[program(), ...flags].join(' ')} `;
  return (text) => text.replace(COMMAND, () => start);
}
