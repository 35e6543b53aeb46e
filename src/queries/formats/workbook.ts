import { unzipSync } from 'fflate';
import { Parser } from 'htmlparser2';
import { InputError } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import { exceedsRows, tooLarge, tooManyRows } from '../bytes.js';
import { builtInFormat, showNumber } from './number-format.js';
import type { Row } from './reading.js';

export interface Sheet {
  name: string;
  part: string;
  rows: Row[];
}

type Attributes = Record<string, string | undefined>;

const bufferOf = (bytes: Uint8Array): Buffer => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);

/** Calls `closed` at the end of each element, with the text of the values in it. Namespace prefixes are dropped. */
function walk(
  xml: Uint8Array | undefined,
  closed: (tag: string, attributes: Attributes, text: string, parent?: string) => void,
): void {
  const open: { tag: string; attributes: Attributes }[] = [];
  let text = '';
  const parser = new Parser(
    {
      onopentag(name, attributes) {
        const tag = name.slice(name.indexOf(':') + 1);
        if (tag === 'c' || tag === 'si') text = '';
        open.push({ tag, attributes });
      },
      ontext(piece) {
        const tag = open.at(-1)?.tag;
        // rPh is a guide to pronunciation, not a part of the text.
        if (tag === 'v' || (tag === 't' && open.at(-2)?.tag !== 'rPh')) text += piece;
      },
      onclosetag() {
        const element = open.pop();
        if (element) closed(element.tag, element.attributes, text, open.at(-1)?.tag);
      },
    },
    { xmlMode: true },
  );
  parser.end(xml && bufferOf(xml).toString());
}

const unescaped = (text: string): string =>
  text
    .replace(/_x([\da-f]{4})_/gi, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)))
    .replace(/\r\n?/g, '\n');

function unpack(file: string, bytes: Buffer): Record<string, Uint8Array> {
  const isNeeded = (name: string): boolean => /^xl\/.*\.(xml|rels)$/.test(name);
  try {
    let size = 0;
    // Each part is inflated into a buffer of its declared size, so the declared sizes bound the memory.
    unzipSync(bytes, {
      filter({ name, originalSize }) {
        if (isNeeded(name)) size += originalSize;
        return false;
      },
    });
    if (size > LIMITS.fileBytes) throw tooLarge(file, true);
    return unzipSync(bytes, { filter: ({ name }) => isNeeded(name) });
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError({ file, message: 'This workbook is damaged or cut short.', fix: 'Save it again.' });
  }
}

function cellFormats(styles: Uint8Array | undefined): string[] {
  const custom = new Map<string | undefined, string | undefined>();
  const formats: string[] = [];
  walk(styles, (tag, { numFmtId, formatCode }, _, parent) => {
    if (parent === 'numFmts') custom.set(numFmtId, formatCode);
    if (tag === 'xf' && parent === 'cellXfs') formats.push(custom.get(numFmtId) ?? builtInFormat(Number(numFmtId)));
  });
  return formats;
}

export const columnOf = (address: string): number =>
  [...(address.match(/^[A-Z]{1,3}/)?.[0] ?? 'A')].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0) - 1;

/**
 * The visible sheets, with each cell as the text that it shows. read-excel-file gives values without their number
 * formats, so the answers 007, 1,000 and 15% come out of it as 7, 1000 and 0.15.
 */
export function readWorkbook(file: string, bytes: Buffer, limited: boolean): Sheet[] {
  const parts = unpack(file, bytes);
  if (!parts['xl/workbook.xml'])
    throw new InputError({
      file,
      message: 'This is a zip file, but not an xlsx workbook.',
      fix: 'Unpack it, or save it as xlsx or CSV.',
    });
  const formats = cellFormats(parts['xl/styles.xml']);
  const strings: string[] = [];
  walk(parts['xl/sharedStrings.xml'], (tag, _, text) => tag === 'si' && strings.push(unescaped(text)));
  const paths = new Map<string | undefined, string>();
  walk(parts['xl/_rels/workbook.xml.rels'], (_, { Id, Target = '' }) =>
    paths.set(Id, `xl/${Target.replace(/^\/xl\//, '')}`),
  );

  let daysBefore = 0;
  const shown = ({ t: type = 'n', s: style }: Attributes, text: string): string => {
    if (text === '') return '';
    if (type === 's') return strings[Number(text)] ?? '';
    if (type === 'b') return text === '1' ? 'TRUE' : 'FALSE';
    if (type !== 'n' || Number.isNaN(Number(text))) return unescaped(text);
    return showNumber(Number(text), formats[Number(style ?? 0)] ?? 'General', daysBefore);
  };

  const sheets: Sheet[] = [];
  walk(parts['xl/workbook.xml'], (tag, attributes) => {
    if (tag === 'workbookPr' && /^(1|true)$/.test(attributes.date1904 ?? '')) daysBefore = 1462;
    if (tag !== 'sheet' || /hidden/i.test(attributes.state ?? '')) return;
    const part = paths.get(Object.entries(attributes).find(([name]) => name.endsWith(':id'))?.[1]) ?? '';
    const xml = parts[part];
    if (limited && xml && exceedsRows(bufferOf(xml), '</row>')) throw tooManyRows(file);
    const rows: Row[] = [];
    let cells: string[] = [];
    let [line, column] = [0, -1];
    walk(xml, (element, own, text) => {
      if (element === 'c') {
        column = own.r ? columnOf(own.r) : column + 1;
        if (text !== '') cells[column] = shown(own, text);
      } else if (element === 'row') {
        line = Number(own.r ?? line + 1);
        if (cells.length > 0) rows.push({ line, cells });
        [cells, column] = [[], -1];
      }
    });
    sheets.push({ name: attributes.name ?? '', part, rows });
  });
  return sheets;
}
