import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { strFromU8, unzipSync, zipSync } from 'fflate';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { expect, it } from 'vitest';
import writeXlsx from 'write-excel-file/node';
import { stringify } from 'yaml';
import { adviseOn } from '../../src/queries/advice.js';
import { loadQuerySet } from '../../src/queries/load.js';
import { project, toJsonl } from '../support/project.js';
import { damaged, damagedBytes, runs, swapped, unlessRefused } from './mutate.js';

const ROWS = [
  { id: 'a', query: 'Who runs it?', answers: ['Ada', '1,000'], hard: true, expires: '2031-03-04', type: 'news' },
  { id: 'b', query: 'Where?', acceptable_sources: ['a.example/x'], scoring_card: 'QUERY INTENT: x', notes: 'none' },
];
const TABLE = [
  ['ID', 'Question', 'Answers', 'Hard', 'Expires', 'Sources', 'Team'],
  ['a', 'Who runs it?', "['Ada', 'Bo']", 'yes', '31/12/2031', 'a.example|https://b.example/x', 'red'],
  ['b', '"Where, then?"', 'x|y', '', '4 March 2031', '', 'blue'],
];
const table = (delimiter) => TABLE.map((cells) => `${cells.join(delimiter)}\n`).join('');

const column = (name) => ({ name, data: ROWS.map((row) => row[name]) });
const parquet = parquetWriteBuffer({ columnData: ['id', 'query'].map(column) });
const workbook = await writeXlsx([
  ...TABLE,
  ['c', 'When?', { value: 0.5, format: '0.0%' }, true, { value: new Date(2e12), format: 'dd/mm/yyyy' }, '', 7],
]).toBuffer();
const parts = unzipSync(workbook);

const FILES = {
  JSONL: fc.oneof(damaged(toJsonl(ROWS)), swapped(toJsonl(ROWS))),
  JSON: damaged(JSON.stringify(ROWS), JSON.stringify({ name: 'set', cases: ROWS }, null, 2)),
  'a data frame': damaged('{"query":{"0":"Who?","1":"Why?"},"answer":{"0":"Ada","1":"So"}}'),
  'chat messages': damaged('{"input":[{"role":"user","content":"Who?"}],"ideal":"Ada","metadata":{"type":"x"}}\n'),
  YAML: damaged(stringify(ROWS), stringify({ queries: ROWS }), '- &a { query: Who }\n- { <<: *a, id: b }\n'),
  'delimited text': damaged(table(','), table(';'), table('\t'), `sep=;\n${table(';')}`),
  'Markdown or a list': damaged(table(' | ').replace('\n', '\n--- | ---\n'), '1. Who runs it?\n2. Where?\n'),
  'UTF-16': damagedBytes(Buffer.from(`\ufeff${table('\t')}`, 'utf16le')),
  gzip: damagedBytes(gzipSync(table(','))),
  Parquet: damagedBytes(parquet),
  "a workbook's bytes": damagedBytes(workbook),
  "a workbook's parts": fc.oneof(
    ...Object.keys(parts)
      .filter((name) => name.startsWith('xl/'))
      .map((name) =>
        damaged(strFromU8(parts[name])).map((text) =>
          Buffer.from(zipSync({ ...parts, [name]: Buffer.from(text) }, { level: 0 })),
        ),
      ),
  ),
};

it.each(Object.keys(FILES))('reads %s after damage, or refuses it with a reason', async (format) => {
  const folder = project();
  let files = 0;
  const property = fc.asyncProperty(FILES[format], async (content) => {
    const name = `${++files}.txt`;
    folder.write(name, content);
    const loaded = await unlessRefused(() => loadQuerySet(folder.path(name)));
    if (!loaded) return;
    const { queries } = loaded.set;
    expect(queries.length).toBeGreaterThan(0);
    expect(new Set(queries.map(({ id }) => id)).size).toBe(queries.length);
    for (const { id, query, answers = [], expires = '2031-01-01' } of queries) {
      for (const text of [id, query, ...answers]) expect(text).toMatch(/\S/);
      expect(expires).toMatch(/^\d{4}-\d\d-\d\d$/);
    }
    adviseOn(queries, queries, '2030-01-01');
  });
  await fc.assert(property, runs(100));
});
