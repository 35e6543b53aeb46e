import { encodeXML } from 'entities';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { columnOf } from './workbook.js';

const lettersOf = (column: number): string =>
  (column >= 26 ? lettersOf(Math.floor(column / 26) - 1) : '') + String.fromCharCode(65 + (column % 26));

/** A worksheet with texts in one row, by column. The row may be there already, if only for its styles. */
function withCells(xml: string, line: number, texts: string[]): string {
  const prefix = xml.match(/<(\w+:)?sheetData\b/)?.[1] ?? '';
  const tag = (name: string, attributes: string, inside: string): string =>
    `<${prefix}${name}${attributes}>${inside}</${prefix}${name}>`;
  const elements = (name: string, within: string): RegExpExecArray[] => [
    ...within.matchAll(new RegExp(`<${prefix}${name}\\b([^>]*?)(?:/>|>(.*?)</${prefix}${name}>)`, 'gs')),
  ];
  const addressOf = (element: RegExpExecArray): string => element[1]?.match(/\br="(\w+)"/)?.[1] ?? '';
  const next = elements('row', xml).find((row) => Number(addressOf(row)) >= line);
  const old = next && Number(addressOf(next)) === line ? next : undefined;
  const cells: string[] = [];
  for (const cell of elements('c', old?.[2] ?? '')) cells[columnOf(addressOf(cell))] = cell[0];
  texts.forEach((text, column) => {
    const escaped = encodeXML(
      text.replace(
        /_(?=x[\da-f]{4}_)|[^\P{Cc}\t\n]/giu,
        (mark) => `_x${mark.charCodeAt(0).toString(16).padStart(4, '0')}_`,
      ),
    );
    const inside = tag('is', '', tag('t', ' xml:space="preserve"', escaped));
    if (text !== '') cells[column] = tag('c', ` r="${lettersOf(column)}${line}" t="inlineStr"`, inside);
  });
  const at = next?.index ?? xml.lastIndexOf(`</${prefix}sheetData>`);
  const attributes = old?.[1]?.replace(/ spans="[^"]*"/, '') ?? ` r="${line}"`;
  return xml.slice(0, at) + tag('row', attributes, cells.join('')) + xml.slice(at + (old?.[0].length ?? 0));
}

/** A workbook with texts put into rows of one sheet. Its styles, formulas and other sheets stay as they were. */
export function editSheet(workbook: Buffer, part: string, rows: [line: number, texts: string[]][]): Buffer {
  const parts = unzipSync(workbook);
  // The stated extent is optional, and some readers would stop at the old one.
  const xml = strFromU8(parts[part] ?? new Uint8Array()).replace(/<(\w+:)?dimension [^>]*\/>/, '');
  const edited = rows.reduce((text, [line, texts]) => (texts.some(Boolean) ? withCells(text, line, texts) : text), xml);
  return Buffer.from(zipSync({ ...parts, [part]: strToU8(edited) }));
}
