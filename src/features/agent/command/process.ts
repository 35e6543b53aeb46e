import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { messageOf } from '../../../core/errors.js';

export interface Launch {
  command: string[];
  folder: string;
  env: Record<string, string | undefined>;
  /** All that it gets on its standard input. */
  input: string;
  /** Ends it. The reason's message says why. */
  signal: AbortSignal;
}

export interface Ended {
  stdout: string;
  /** Only its end. */
  stderr: string;
  /** What went wrong, as the rest of a sentence about the command. */
  fault?: string;
}

const MOST_BYTES = 10 * 2 ** 20;
const FLOODED = 'wrote more than 10 MB of output';
const KEPT_STDERR = 20_000;
const GRACE_MS = 1000;

function signalGroup(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(-pid, name);
  } catch {
    // Nothing of the group is left.
  }
}

/** Kills the group if this process dies first, in whatever way: its end closes the pipe that the shell reads. */
function watchOver(pid: number): () => void {
  const script = 'read _; kill -s KILL -- "-$0"';
  const watcher = spawn('/bin/sh', ['-c', script, String(pid)], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
    env: {},
  });
  watcher.on('error', () => {});
  return () => watcher.kill('SIGKILL');
}

/** Runs a command in a process group of its own, and ends the whole group when the command ends or must. */
export async function runProcess({
  command: [program = '', ...args],
  folder,
  env,
  input,
  signal,
}: Launch): Promise<Ended> {
  signal.throwIfAborted();
  const child = spawn(program, args, { cwd: folder, env, detached: true });
  const { pid } = child;
  if (pid === undefined) {
    const [error] = await once(child, 'error');
    return { stdout: '', stderr: '', fault: `could not be started (${messageOf(error)})` };
  }
  const dismiss = watchOver(pid);
  const closed = once(child, 'close');
  const chunks: Buffer[] = [];
  let stderr = '';
  let bytes = 0;
  const fault = await new Promise<string | undefined>((end) => {
    const fits = (length: number): boolean => {
      bytes += length;
      if (bytes > MOST_BYTES) end(FLOODED);
      return bytes <= MOST_BYTES;
    };
    child.stdout.on('data', (chunk: Buffer) => fits(chunk.length) && chunks.push(chunk));
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      fits(text.length);
      stderr = (stderr + text).slice(-KEPT_STDERR);
    });
    // A command need not read its input.
    child.stdin.on('error', () => {}).end(input);
    child.on('exit', (code, name) =>
      end(name ? `was ended by ${name}` : code ? `exited with code ${code}` : undefined),
    );
    signal.addEventListener('abort', () => end(messageOf(signal.reason)));
  });

  // A program that it left running may hold its output open, so the wait for that is short.
  const settled = (): Promise<unknown> => Promise.race([closed, delay(GRACE_MS, null, { ref: false })]);
  signalGroup(pid, 'SIGTERM');
  await settled();
  signalGroup(pid, 'SIGKILL');
  await settled();
  dismiss();
  for (const stream of child.stdio) stream?.destroy();
  return { stdout: Buffer.concat(chunks).toString(), stderr, fault: bytes > MOST_BYTES ? FLOODED : fault };
}
