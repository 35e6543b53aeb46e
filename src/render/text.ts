import type { Metric } from '../report/types.js';
import { type Block, type Cell, cellText, type Section } from './document.js';

export interface TextStyle {
  width: number;
  colour: boolean;
  barWidth?: number;
}

const WIDE =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Emoji_Presentation}\u3000-\u303f\uff01-\uff60]/gu;

/** Retrieved text stays text: no escape sequence or change of direction reaches the terminal. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu, ' ');
}

const oneLine = (text: string): string => printable(text).replace(/[\n\t]+/g, ' ');
const widthOf = (text: string): number => [...text.replace(/\p{M}/gu, '')].length + (text.match(WIDE)?.length ?? 0);
const pad = (text: string, width: number): string => text + ' '.repeat(Math.max(0, width - widthOf(text)));

function wrap(text: string, width: number, first = ''): string[] {
  const lines: string[] = [];
  let line = '';
  for (const word of oneLine(text).split(' ')) {
    if (line && widthOf(first) + widthOf(line) + 1 + widthOf(word) > width) {
      lines.push(line);
      line = word;
    } else line = line ? `${line} ${word}` : word;
  }
  return [...lines, line].map((content, index) => (index === 0 ? first : ' '.repeat(widthOf(first))) + content);
}

/** Solid up to the interval's low end, then shaded: darker up to the value, lighter up to the high end. */
function bar({ value, low, high }: Metric, length: number): string {
  return Array.from({ length }, (_, index) => {
    const at = (index + 0.5) / length;
    if (value === null) return ' ';
    return at <= (low ?? value) ? '█' : at <= value ? '▓' : at <= (high ?? value) ? '░' : '·';
  }).join('');
}

function drawCell(cell: Cell, barWidth: number): string {
  return `${typeof cell !== 'string' && cell.bar ? `${bar(cell.bar, barWidth)} ` : ''}${oneLine(cellText(cell))}`;
}

/** Columns that do not fit go on in a table below, under the same first column. */
function table(
  columns: string[],
  cells: Cell[][],
  { width, barWidth = 30 }: TextStyle,
  dim: (text: string) => string,
): string[] {
  const rows = [columns.map(oneLine), ...cells.map((row) => row.map((cell) => drawCell(cell, barWidth)))];
  const widths = columns.map(
    (_, index) => rows.reduce((most, row) => Math.max(most, widthOf(row[index] ?? '')), 0) + 2,
  );
  const groups: number[][] = [[0]];
  for (let index = 1; index < columns.length; index++) {
    const group = groups.at(-1) ?? [];
    const used = [...group, index].reduce((total, column) => total + (widths[column] ?? 0), 0);
    if (used - 2 > width && group.length > 1) groups.push([0, index]);
    else group.push(index);
  }
  return groups.flatMap((group, at) => {
    const [head = '', ...body] = rows.map((row) =>
      group
        .map((column) => pad(row[column] ?? '', widths[column] ?? 0))
        .join('')
        .trimEnd(),
    );
    return [...(at > 0 ? [''] : []), dim(head), ...body];
  });
}

export function blockToText(block: Block, style: TextStyle): string {
  const { width, colour } = style;
  const dim = (text: string): string => (colour ? `\x1b[2m${text}\x1b[22m` : text);
  switch (block.kind) {
    case 'text':
      return wrap(block.text, width)
        .map(block.quiet ? dim : String)
        .join('\n');
    case 'command':
      return `  ${oneLine(block.text)}`;
    case 'list':
      return block.items.flatMap((item) => wrap(item, width, '- ')).join('\n');
    case 'links':
      return block.items.flatMap(({ text, url }) => wrap(`${text}: ${url}`, width, '- ')).join('\n');
    case 'facts': {
      const indent = Math.max(...block.rows.map(([name]) => widthOf(name))) + 2;
      return block.rows.flatMap(([name, value]) => wrap(value, width, pad(oneLine(name), indent))).join('\n');
    }
    case 'table':
      return table(block.columns, block.rows, style, dim).join('\n');
  }
}

export function headingOf(title: string, { colour }: TextStyle): string {
  return colour ? `\x1b[1m${oneLine(title)}\x1b[22m` : oneLine(title);
}

export function sectionsToText(sections: Section[], style: TextStyle): string {
  return `${sections.map(({ title, blocks }) => `${headingOf(title, style)}\n${blocks.map((block) => blockToText(block, style)).join('\n\n')}`).join('\n\n')}\n`;
}
