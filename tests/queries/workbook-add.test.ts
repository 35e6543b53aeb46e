import { readFileSync } from 'node:fs';
import { unzipSync } from 'fflate';
import { expect, it } from 'vitest';
import writeXlsx from 'write-excel-file/node';
import { addQuery } from '../../src/queries/add.js';
import { loadQuerySet } from '../../src/queries/load.js';
import { fileWith } from './support.js';

it('adds rows and columns to a workbook, and leaves its other parts as they were', async () => {
  const shaded = { value: '', backgroundColor: '#eeeeee' };
  const data = [
    ['Our set'],
    ['Question', 'Answer', shaded],
    ['Bond?', { value: 7, format: '000' }],
    [shaded],
    [shaded],
  ];
  const before = await writeXlsx([
    { sheet: 'Read me', data: [['Notes']] },
    { sheet: 'Set', data },
  ]).toBuffer();
  const file = fileWith(before, 'set.xlsx');
  await addQuery(file, { query: '=1+1 <b> & _x0041_?', answers: ['1,000'], hard: true });
  await addQuery(file, { query: 'Who?', answers: ['Ada', 'Åse'] });
  expect((await loadQuerySet(file)).set.queries).toMatchObject([
    { query: 'Bond?', answers: ['007'] },
    { query: '=1+1 <b> & _x0041_?', answers: ['1,000'], hard: true },
    { query: 'Who?', answers: ['Ada', 'Åse'] },
  ]);
  const others = (bytes) => ({ ...unzipSync(bytes), 'xl/worksheets/sheet2.xml': null });
  expect(others(readFileSync(file))).toEqual(others(before));
});
