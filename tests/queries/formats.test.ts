import { randomBytes } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { parquetWriteBuffer } from 'hyparquet-writer';
import iconv from 'iconv-lite';
import { describe, expect, it } from 'vitest';
import writeXlsx from 'write-excel-file/node';
import { readCorpus } from '../../src/providers/local/corpus.js';
import { readRecords } from '../../src/queries/records.js';
import { toJsonl } from '../support/project.js';
import { fileWith, load, problemsOf, rowsOf, said } from './support.js';

const ROWS = [
  { id: 'a', query: 'Where is the café’s twin?', answers: ['Paris, Texas'], hard: true },
  { id: 'b', query: 'Which agent is Bond?', answers: ['007'] },
  { id: 'c', query: 'Metres in a km?', answers: ['1,000'] },
];
const table = (d, quote = '') =>
  [
    ['ID', ' Question ', 'Expected Answer', 'Hard'],
    ...ROWS.map((row) => [row.id, row.query, quote + row.answers[0] + quote, row.hard ? 'yes' : '']),
  ]
    .map((cells) => `${cells.join(d)}\n`)
    .join('');
const CSV = table(',', '"');
const JSONL = toJsonl(ROWS);
const YAML = `queries:
  - { id: a, query: "Where is the café’s twin?", answer: "Paris, Texas", hard: yes }
  - id: b
    query: Which agent is Bond?
    answer: 007
  - id: c
    query: Metres in a km?
    answer: 1,000
`;
const column = (name, data) => ({ name, data });

const SAVINGS = {
  CSV,
  'a byte-order mark': `\ufeff${CSV}`,
  CRLF: CSV.replaceAll('\n', '\r\n'),
  CR: CSV.replaceAll('\n', '\r'),
  semicolons: table(';'),
  'a sep line': `sep=;\n${table(';')}`,
  'UTF-16 with tabs': iconv.encode(table('\t'), 'utf-16le', { addBOM: true }),
  'UTF-16 with the high byte first': iconv.encode(CSV, 'utf-16be', { addBOM: true }),
  'Windows-1252': iconv.encode(CSV, 'windows-1252'),
  'a title and blank rows': `Our questions,,,\nOwner,Sales,,\n,,,\n${CSV.replace('\nb', '\n\n,,,\nb')}`,
  'spaces after commas': table(', ', '"'),
  'null cells': CSV.replaceAll(',\n', ',null\n'),
  gzip: gzipSync(CSV),
  JSONL,
  'nulls in JSON': toJsonl(ROWS.map((row) => ({ hard: null, type: null, ...row }))),
  'an array': JSON.stringify(ROWS),
  'objects over several lines': ROWS.map((row) => JSON.stringify(row, null, 2)).join('\n'),
  'an object that holds the rows': JSON.stringify({ name: 'set', tags: ['x'], cases: ROWS }, null, 2),
  'a comment line, and commas between rows': `// ours\n${JSONL.replaceAll('}\n', '},\n')}`,
  "Python's NaN": JSONL.replaceAll('}\n', ', "type": NaN}\n'),
  YAML,
  'rows under their ids': JSON.stringify(Object.fromEntries(ROWS.map(({ id, ...row }) => [id, row]))),
  'a data frame by column': JSON.stringify(
    Object.fromEntries(Object.keys(ROWS[0]).map((name) => [name, { ...ROWS.map((row) => row[name] ?? null) }])),
  ),
  'a Markdown table': table(' | ').replace('\n', '\n--- | --- | --- | ---\n'),
  Parquet: Buffer.from(
    parquetWriteBuffer({
      columnData: [
        column('id', ['a', 'b', 'c']),
        column(
          'Prompt',
          ROWS.map(({ query }) => query),
        ),
        column(
          'answer',
          ROWS.map(({ answers }) => answers[0]),
        ),
        column('hard', [true, null, null]),
      ],
    }),
  ),
};

describe('the content decides the format', () => {
  it.each(Object.keys(SAVINGS))('reads %s as the same set', async (name) => {
    const { set } = await load(Buffer.from(SAVINGS[name]), 'set.txt');
    expect(set.queries).toEqual(ROWS);
    expect(set.version).toBe((await load(toJsonl(ROWS.toReversed()))).set.version);
  });

  it('reads a workbook as it is shown, from the sheet that has the queries', async () => {
    const number = (value, format) => ({ value, format, type: Number });
    const data = [
      ['Our set'],
      ['Question', 'Answer', 'Expires'],
      ['Bond?', number(7, '000'), { value: new Date('2031-03-04'), type: Date, format: 'dd/mm/yyyy' }],
      ['Metres?', number(1000, '#,##0')],
      ['Share?', number(0.15, '0%')],
    ];
    const sheets = [
      { sheet: 'Read me', data: [['Notes']] },
      { sheet: 'Set', data },
    ];
    const loaded = await load(await writeXlsx(sheets).toBuffer());
    expect(loaded.set.queries).toMatchObject([
      { answers: ['007'], expires: '2031-03-04' },
      { answers: ['1,000'] },
      { answers: ['15%'] },
    ]);
    expect(said(loaded)).toContain('Only the sheet "Set"');
  });

  it('keeps each line of plain text whole', async () => {
    const lines = ['[Acme] pricing, 2026', 'text', '"exact phrase" search', '#1 song; who sang it', 'a\u2028b'];
    expect((await rowsOf(lines.join('\n'))).map(({ query }) => query)).toEqual(lines);
  });

  it('keeps the commas and quotes that people leave bare', async () => {
    expect(await rowsOf('query\nParis, Texas\n', 'a.csv')).toMatchObject([{ query: 'Paris, Texas' }]);
    expect(await rowsOf('query,answer\n"big" 5" disk,x\n')).toMatchObject([{ query: '"big" 5" disk' }]);
  });

  it('loses only the row of a quote that never closes', async () => {
    const { records, problems } = await readRecords(
      fileWith('query,answer\n"open,x\nnext,y\n"two\né", "a, b"\n5" disk,z'),
    );
    expect(problems).toMatchObject([{ line: 2, message: expect.stringContaining('does not close') }]);
    expect(records.map(({ line, fields }) => [line, fields.query, fields.answer])).toEqual([
      [3, 'next', 'y'],
      [4, 'two\né', 'a, b'],
      [6, '5" disk', 'z'],
    ]);
  });

  it('points out cells that may have shifted', async () => {
    expect(said(await load('query,answer,notes\nWhere?,Paris, Texas\n'))).toContain('Line 2 may have been parted');
    expect(said(await load('query,answer\nWhere?, Paris\n'))).not.toContain('parted');
    expect(said(await load('query\tanswer\n"open\tx\na 5"\ty\n'))).toContain('Line 2 may have been joined');
  });

  it('takes an object with a query for one row, whatever lists it holds', async () => {
    expect(await rowsOf(JSON.stringify({ query: 'one', items: [{ query: 'two' }] }))).toMatchObject([{ query: 'one' }]);
    const claim = { claim: 'It rains.', sources: [{ url: 'https://a.example', text: 'Rain.' }] };
    expect((await readRecords(fileWith(JSON.stringify(claim)))).records).toEqual([{ line: 1, fields: claim }]);
  });

  it('keeps digits that a JSON number would lose', async () => {
    const rows = await rowsOf('{"id": 12345678901234567891, "query": "q", "answer": 3.10}');
    expect(rows).toMatchObject([{ id: '12345678901234567891', answers: ['3.10'] }]);
  });

  it('reads a corpus through the same reader', async () => {
    const file = fileWith(iconv.encode('Doc ID;Title;Content\r\n007;Café;Some text\r\n', 'windows-1252'));
    expect(await readCorpus(file)).toEqual([
      { id: '007', url: 'corpus:007', title: 'Café', text: 'Some text', date: null },
    ]);
  });
});

describe('a file that cannot be read', () => {
  it.each([
    ['holds no queries', ''],
    ['holds no queries', 'query,answer\n'],
    ['No column holds the queries', 'frage,antwort\nwer,ich\n'],
    ['encoding', iconv.encode('query\nСколько лет Москве\n', 'windows-1251')],
    ['encoding', iconv.encode(CSV, 'utf-16be')],
    ['encoding', iconv.encode(CSV, 'utf-32le', { addBOM: true })],
    ['encoding', Buffer.concat([Buffer.from(CSV), iconv.encode('d,café?,x,\n', 'windows-1252')])],
    ['encoding', Buffer.concat([Buffer.from('\ufeffquery\n'), iconv.encode('café?\n', 'windows-1252')])],
    ['cut short', gzipSync(CSV).subarray(0, 40)],
    ['cut short', JSON.stringify(ROWS).slice(0, -1)],
    ['not valid JSON', '{"query": "a",}'],
    ['not an xlsx', zipSync({ 'a.csv': Buffer.from(CSV) })],
    ['HTML', '<!DOCTYPE html><title>Sign in</title>'],
    ['several lists', JSON.stringify({ train: ROWS, test: ROWS })],
    ['32 KB', 'x'.repeat(33_000)],
  ])('is refused: %s', async (cause, content) => {
    expect((await problemsOf(Buffer.from(content)))[0].message).toContain(cause);
  });

  it('is refused past 1,000,000 rows', async () => {
    expect((await problemsOf(gzipSync('ab\n'.repeat(1_000_001))))[0].message).toContain('1,000,000 rows');
  }, 120_000);

  it('is refused if it unpacks past 500 MB', async () => {
    const gzip = Buffer.concat(Array(501).fill(gzipSync(Buffer.alloc(1 << 20, 'a'))));
    const zip = Buffer.from(zipSync({ 'xl/sharedStrings.xml': randomBytes(1 << 20) }));
    zip.writeUInt32LE(600 << 20, zip.lastIndexOf('PK\x01\x02') + 24);
    for (const packed of [gzip, zip]) expect((await problemsOf(packed))[0].message).toContain('500 MB');
  }, 120_000);
});
