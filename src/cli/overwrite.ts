import { closeSync, openSync, readdirSync, readSync, statSync } from 'node:fs';
import type { Command } from 'commander';
import { InputError } from '../core/errors.js';

/** How each command's own output starts. A script may renew that, since the store can give it again. */
const OWN_OUTPUT: Record<string, RegExp> = {
  report:
    /^(Verdict\n|# searchproof report |provider,band,verdict,|\{\n {2}"format_version": \d+,\n {2}"run"|<!doctype html>.*<title>searchproof )/s,
  export: /^\ufeff?(\{"run_id":"|run_id,query_id,)/,
};

function startOf(file: string): string {
  const [handle, bytes] = [openSync(file, 'r'), Buffer.alloc(2000)];
  try {
    return bytes.toString('utf8', 0, readSync(handle, bytes));
  } finally {
    closeSync(handle);
  }
}

/** Whether writing there would destroy something. A path that cannot be read is left for the write to explain. */
function isPrecious(command: string, path: string, format?: string): boolean {
  try {
    const found = statSync(path);
    if (found.isDirectory())
      return format === 'trec' && readdirSync(path).some((name) => /^qrels\.txt$|\.run$/.test(name));
    // The shell decides what becomes of the file behind /dev/stdout.
    return (
      found.isFile() && found.size > 0 && !/^\/dev\/(std|fd)/.test(path) && !OWN_OUTPUT[command]?.test(startOf(path))
    );
  } catch {
    return false;
  }
}

/** Every command with `-o` gets `--force`, and without it refuses to replace a user's file before it does any work. */
export function guardOutputs(command: Command): void {
  // `cards build` reads its output file, and keeps the cards that are there.
  for (const inner of command.commands) if (inner.name() !== 'cards') guardOutputs(inner);
  if (!command.options.some(({ long }) => long === '--output')) return;
  command.option('--force', 'replace a file that is already there').hook('preAction', () => {
    const { output, force, format } = command.opts<{ output?: string; force?: boolean; format?: string }>();
    if (force || output === undefined || output === '-' || !isPrecious(command.name(), output, format)) return;
    const fix = 'Give -o another name, or add --force to replace it.';
    const more =
      command.name() === 'sample' ? ` To draw more queries, add --keep ${output}, which keeps its rows.` : '';
    throw new InputError({ file: output, message: 'This already exists, and was left as it is.', fix: fix + more });
  });
}
