import type { Problem } from '../core/errors.js';
import type { JsonObject } from '../core/json.js';
import type { Query } from '../core/query.js';

export interface LogOptions {
  map?: Record<string, string>;
  /** In traces, the tools whose calls are searches. By default they are known by their names. */
  tools?: string[];
  /** In traces: the search tool's input or the user's question. By default the first, unless no tool was called. */
  take?: 'search' | 'question';
  /** Each is `field=value`. */
  where?: string[];
  /** Hide e-mail addresses, phone numbers and keys. */
  mask?: boolean;
}

export interface LogEntry {
  query: string;
  type: string;
  /** How many searches the row stands for. */
  count: number;
  /** The entry as a row of a query set, with this text. */
  row(query: string): Query;
}

/** One reading of one log: where its readers put what they find. */
export interface LogReading {
  file: string;
  notes: Set<string>;
  skip(problem: Problem): void;
  keeps(fields: JsonObject): boolean;
  offer(line: number, entry: Omit<LogEntry, 'query'> & { query: unknown }): void;
}
