import { codeOf, messageOf, StoreError, type StoreTrouble } from '../core/errors.js';

/** SQLite's result codes, and Postgres's SQLSTATEs. */
const TROUBLES: [RegExp, StoreTrouble][] = [
  [/^(SQLITE_(BUSY|LOCKED)|55P03$)/, 'locked'],
  [/^(SQLITE_READONLY|(25006|42501|EACCES|EROFS)$)/, 'read_only'],
  [/^(SQLITE_FULL|(53100|ENOSPC|EDQUOT)$)/, 'full'],
  [/^(SQLITE_(IOERR|CANTOPEN)|58030$)/, 'refused'],
  [/^(SQLITE_(CORRUPT|NOTADB)|XX00[12]$)/, 'damaged'],
];

const GO_ON = 'then run the same command to go on. What was stored is safe.';

function describe(trouble: StoreTrouble, detail: string, salvage: string): string {
  switch (trouble) {
    case 'locked':
      return `Another process has kept this store locked for too long. Let it finish or stop it, ${GO_ON}`;
    case 'read_only':
      return `This store is read-only (${detail}). Allow writing to it, or choose another with --store.`;
    case 'full':
      return `The disk that holds this store is full. Free some space, ${GO_ON}`;
    case 'refused':
      return `The system refused to read or write this store (${detail}). Check the disk, its free space and any limit on file size, ${GO_ON}`;
    case 'away':
      return `The connection to this store was lost and did not come back (${detail}). Check the server and the network, ${GO_ON}`;
    case 'damaged':
      return `This store is damaged (${detail}), so nothing more is written to it. To save what is left, ${salvage}.`;
  }
}

/** Names what troubles one store, and remembers that it was found damaged. */
export class Health {
  #damage: StoreError | undefined;

  /** `label` holds no password. `salvage` completes "To save what is left, …". */
  constructor(
    readonly label: string,
    private readonly salvage: () => string,
  ) {}

  error(trouble: StoreTrouble, cause: unknown): StoreError {
    const message = `${this.label}: ${describe(trouble, messageOf(cause), this.salvage())}`;
    const error = new StoreError(message, trouble, { cause });
    if (trouble === 'damaged') this.#damage ??= error;
    return error;
  }

  /** A database's error in the user's terms. One that is no trouble of the store stays as it is. */
  explain(error: unknown): unknown {
    const trouble = TROUBLES.find(([codes]) => codes.test(codeOf(error) ?? ''))?.[1];
    return trouble ? this.error(trouble, error) : error;
  }

  /** Runs before a statement. Once the store is known to be damaged, it lets only reading through. */
  allow(statement: string): void {
    if (this.#damage && !/^(select|rollback)\b/.test(statement)) throw this.#damage;
  }

  /** Reads a column of JSON. A database checks its own structure, but not the bytes inside a row. */
  json<T>(text: string): T {
    try {
      return JSON.parse(text);
    } catch {
      throw this.error('damaged', 'a row cannot be read');
    }
  }
}

export function isTrouble(error: unknown, ...troubles: StoreTrouble[]): boolean {
  return error instanceof StoreError && troubles.includes(error.trouble);
}
