import { isObject } from '../core/json.js';
import type { RunData } from '../report/data.js';
import { type TrialRow, trialRows } from '../report/rows.js';
import { type CsvValue, toCsv } from './csv.js';

/** A spreadsheet's cell holds 32,767 characters. */
const CELL = 32_000;

export async function* trialsAsJsonl(data: RunData): AsyncGenerator<string> {
  for await (const row of trialRows(data)) yield `${JSON.stringify(row)}\n`;
}

function cellOf(value: unknown): CsvValue {
  if (value === null || value === undefined || typeof value === 'number' || typeof value === 'boolean') return value;
  const isPlainList = Array.isArray(value) && value.every((item) => typeof item === 'string');
  const text = typeof value === 'string' ? value : isPlainList ? value.join(' | ') : JSON.stringify(value);
  return text.length > CELL ? `${text.slice(0, CELL).replace(/\p{Cs}$/u, '')}…` : text;
}

/** An object's fields get columns of their own, such as `fields.type`. Of the hits, the addresses are kept. */
function flattened({ hits, transcript: _, ...row }: TrialRow): Map<string, CsvValue> {
  const cells = Object.entries({ ...row, urls: hits.map(({ url }) => url) }).flatMap(
    ([name, value]): [string, unknown][] =>
      isObject(value) ? Object.entries(value).map(([inner, item]) => [`${name}.${inner}`, item]) : [[name, value]],
  );
  return new Map(cells.map(([name, value]) => [name, cellOf(value)]));
}

/** The rows are read twice, since the header must name every column that any of them has. */
export async function* trialsAsCsv(data: RunData): AsyncGenerator<string> {
  const names = new Set<string>();
  for await (const row of trialRows(data)) for (const name of flattened(row).keys()) names.add(name);
  const all = [...names];
  const columns = all.filter((name) => !all.some((other) => other.startsWith(`${name}.`) && !name.includes('.')));
  yield toCsv([columns]);
  for await (const row of trialRows(data)) {
    const cells = flattened(row);
    yield toCsv([columns.map((name) => cells.get(name))]);
  }
}
