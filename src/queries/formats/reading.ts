import type { JsonObject } from '../../core/json.js';

export interface Row {
  line: number;
  cells: string[];
}

export interface TableHeader {
  line: number;
  /** By position. A margin's name is empty. */
  names: string[];
  delimiter?: string;
  /** In a workbook: the part that holds the sheet, and its last row that is not empty. */
  sheet?: { part: string; lastLine: number };
}

/** One reading of one file: where each format puts what it finds. */
export interface Reading {
  file: string;
  /** Keys of the columns that the caller asked for by name. They mark the header row. */
  wanted: Set<string>;
  row(line: number, fields: JsonObject): void;
  problem(line: number | undefined, message: string, fix: string): void;
  /** Choices that the user should know about. */
  notes: Set<string>;
  header?: TableHeader;
}

/** Reads the whole rows at the start of `text`, and returns the length that it used. `last`: no more text follows. */
export type Scanner = (text: string, last: boolean) => number;

export function countLines(text: string, from: number, to: number): number {
  const part = text.slice(from, to);
  let lines = 0;
  for (let at = part.indexOf('\n'); at >= 0; at = part.indexOf('\n', at + 1)) lines++;
  return lines;
}

/** Where a sticky pattern's match at `from` ends. */
export function skip(pattern: RegExp, text: string, from: number): number {
  pattern.lastIndex = from;
  return pattern.test(text) ? pattern.lastIndex : from;
}

export function lineEnd(text: string, from: number): number {
  const end = text.indexOf('\n', from);
  return end < 0 ? text.length : end;
}
