/** One mistake in something the user wrote, with its place and its remedy. */
export interface Problem {
  file?: string;
  line?: number;
  message: string;
  fix?: string;
}

export function describeProblem({ file, line, message, fix }: Problem): string {
  const place = file === undefined ? '' : `${file}${line === undefined ? '' : `:${line}`}: `;
  return `${place}${message}${fix === undefined ? '' : ` ${fix}`}`;
}

/** Bad input or settings. Nothing was spent. */
export class InputError extends Error {
  override readonly name = 'InputError';
  readonly problems: Problem[];

  constructor(problems: string | Problem | Problem[]) {
    const list = typeof problems === 'string' ? [{ message: problems }] : [problems].flat();
    super(list.map(describeProblem).join('\n'));
    this.problems = list;
  }
}

/** Another process holds the run. */
export class BusyError extends InputError {}

export type StoreTrouble = 'locked' | 'read_only' | 'full' | 'refused' | 'away' | 'damaged';

/** The store could not be read or written. The message names the cause and the remedy. */
export class StoreError extends Error {
  override readonly name = 'StoreError';

  constructor(
    message: string,
    readonly trouble: StoreTrouble,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

export type PendingCause =
  | 'interrupted'
  | 'budget'
  | 'bad_key'
  | 'no_credit'
  | 'throttled'
  | 'not_collected'
  | 'unconfirmed'
  | 'blocked'
  | 'agent_failing'
  | 'model_failing'
  | 'model_unproven';

/** Work that cannot be done now and is nobody's wrong answer. It leaves the trial pending. */
export class Pending extends Error {
  override readonly name = 'Pending';

  constructor(
    readonly reason: PendingCause,
    message: string,
  ) {
    super(message);
  }
}

export function messageOf(error: unknown): string {
  if (error instanceof AggregateError && !error.message) return error.errors.map(messageOf).join('; ');
  return error instanceof Error ? error.message : String(error);
}

export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}

const FILE_FAULTS: Record<string, string> = {
  ENOENT: 'No such file or folder. Check the path.',
  EISDIR: 'This is a folder. Name a file.',
  EACCES: 'Permission denied.',
};

/** Explains why a file that the user named could not be used. */
export function fileError(file: string, error: unknown): InputError {
  return new InputError({ file, message: FILE_FAULTS[codeOf(error) ?? ''] ?? messageOf(error) });
}

/** Waits for work on such a file, and explains its failure. */
export function onFile<T>(file: string, work: Promise<T>): Promise<T> {
  return work.catch((error: unknown) => Promise.reject(fileError(file, error)));
}

/** The same as `fileError` for what the system refused. Any other error is a fault of ours, and stays as it is. */
export function blamingFile(file: string, error: unknown): unknown {
  return error instanceof Error && 'syscall' in error ? fileError(file, error) : error;
}
