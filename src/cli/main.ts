#!/usr/bin/env node
import { CommanderError } from 'commander';
import { codeOf, describeProblem, InputError, Pending, StoreError } from '../core/errors.js';
import { printable } from '../render/text.js';
import { EXIT } from './exit.js';
import { program } from './program.js';

function exitCodeOf(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.done : EXIT.badInput;
  if (error instanceof InputError) {
    console.error(error.problems.map((problem) => printable(describeProblem(problem))).join('\n'));
    return EXIT.badInput;
  }
  if (error instanceof Pending) {
    console.error(printable(error.message));
    return process.exitCode === EXIT.interrupted ? EXIT.interrupted : EXIT.pending;
  }
  if (error instanceof StoreError) {
    console.error(printable(error.message));
    return error.trouble === 'damaged' ? EXIT.badInput : EXIT.pending;
  }
  if (/^(ENOSPC|EDQUOT|EFBIG)$/.test(codeOf(error) ?? '')) {
    console.error(
      'The output could not be written whole: its disk is full, or it passed a limit on size. Free some space, or send it elsewhere.',
    );
    return EXIT.pending;
  }
  throw error;
}

// A reader such as `head` may close the pipe early.
process.stdout.on('error', (error) => {
  process.exit(codeOf(error) === 'EPIPE' ? undefined : exitCodeOf(error));
});

await program.parseAsync().catch((error: unknown) => {
  process.exitCode = exitCodeOf(error);
});
