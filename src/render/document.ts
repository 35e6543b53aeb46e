import { dollars, duration, percent } from '../core/words.js';
import { labelOf, unitOf } from '../report/catalog.js';
import type { AnyTally } from '../report/tally.js';
import type { Metric, ProviderFigures } from '../report/types.js';
import { type Link, metricLink, tallyLink } from './links.js';

// A report as sections of plain blocks. Every format draws these, so a section is written once.

export interface RichCell {
  text: string;
  /** A share to draw with its interval, where the format can. */
  bar?: Metric;
  /** The cell names this provider. */
  provider?: string;
  /** The trials behind the figure. */
  trials?: Link;
  /** The pieces of `text`, where it holds several figures that each have their own trials. */
  parts?: Cell[];
}
export type Cell = string | RichCell;

export type Block =
  | { kind: 'text'; text: string; quiet?: boolean }
  | { kind: 'command'; text: string }
  | { kind: 'list'; items: string[] }
  /** The addresses are our own, never retrieved ones. */
  | { kind: 'links'; items: { text: string; url: string }[] }
  | { kind: 'facts'; rows: [name: string, value: string][] }
  | { kind: 'table'; columns: string[]; rows: Cell[][] };

/** Each provider's figure on a metric, run by run. */
export interface Trend {
  metric: string;
  runs: { id: string; created_at: string }[];
  providers: { name: string; points: (Metric & { run: string })[] }[];
}

export interface Section {
  id: string;
  title: string;
  blocks: Block[];
  /** It stands before the verdict. */
  leads?: boolean;
  /** To draw above the blocks, where the format can. */
  trend?: Trend;
}

export function cellText(cell: Cell): string {
  return typeof cell === 'string' ? cell : cell.text;
}

export function providerCell(name: string): RichCell {
  return { text: name, provider: name };
}

/** A cell of several figures, with the words between them. */
export function joined(...parts: Cell[]): RichCell {
  return { text: parts.map(cellText).join(''), parts };
}

/** A number that `totalOf` gave, linked to the trials that it counted. */
export function tallyCell<Key extends string>(
  tally: AnyTally<Key>,
  key: Key,
  n: number,
  within?: Partial<Link>,
): RichCell {
  return { text: String(n), trials: tallyLink(tally, key, n, within) };
}

export const paragraph = (text: string): Block => ({ kind: 'text', text });

/** A remark in quieter type. */
export const quiet = (text: string): Block => ({ kind: 'text', quiet: true, text });

// A list or a table with nothing in it gives no block, and a section with no block is not shown.
export const list = (items: string[]): Block[] => (items.length > 0 ? [{ kind: 'list', items }] : []);
export const factList = (rows: [string, string][]): Block[] => (rows.length > 0 ? [{ kind: 'facts', rows }] : []);
export const table = (columns: string[], rows: Cell[][]): Block[] =>
  rows.length > 0 ? [{ kind: 'table', columns, rows }] : [];
export const nonEmpty = (sections: Section[]): Section[] => sections.filter(({ blocks }) => blocks.length > 0);

/** The blocks with a remark under them, if there are any. */
export const noted = (blocks: Block[], note: string): Block[] => (blocks.length > 0 ? [...blocks, quiet(note)] : []);

export function section(id: string, title: string, ...parts: (Block | Block[] | false)[]): Section {
  return { id, title, blocks: parts.flatMap((part) => part || []) };
}

/** A stored time, to the minute. It is in UTC. */
export function formatMoment(iso: string): string {
  return iso.slice(0, 16).replace('T', ' ');
}

export function formatValue(metric: string, value: number | null | undefined): string {
  if (value === null || value === undefined) return 'unknown';
  switch (unitOf(metric)) {
    case 'share':
      return percent(value);
    case 'ms':
      return duration(value);
    case 'seconds':
      return duration(value * 1000);
    case 'usd':
      return dollars(value);
    case 'number':
      return value.toLocaleString('en-US', { maximumFractionDigits: value < 100 ? 1 : 0 });
  }
}

/** A figure, and for a share its interval: "81.0% (76–85)". The interval is rounded outwards. One that does not apply is a dash. */
export function formatMetric(name: string, metric: Metric | undefined): string {
  if (!metric) return '–';
  const value = formatValue(name, metric.value);
  if (unitOf(name) !== 'share' || metric.low === null || metric.high === null) return value;
  return `${value} (${Math.floor(metric.low * 100 + 1e-9)}–${Math.ceil(metric.high * 100 - 1e-9)})`;
}

/** A metric, linked to the trials that it rests on. */
export function metricCell(name: string, metric: Metric | undefined, within?: Partial<Link>): RichCell {
  return { text: formatMetric(name, metric), trials: metric && metricLink(name, metric, within) };
}

/** A table of providers against those of the named metrics that any of them has; nothing if none has. */
export function metricTable(providers: ProviderFigures[], names: string[], within?: Partial<Link>): Block[] {
  const shown = names.filter((name) => providers.some(({ metrics }) => name in metrics));
  const rows = providers.map(({ name, metrics }) => [
    providerCell(name),
    ...shown.map((metric) => metricCell(metric, metrics[metric], within)),
  ]);
  return shown.length > 0 ? [{ kind: 'table', columns: ['Provider', ...shown.map(labelOf)], rows }] : [];
}
