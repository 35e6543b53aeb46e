import { describe, expect, it } from 'vitest';
import { adviseOn } from '../../src/queries/advice.js';
import { mayBeSeveral } from '../../src/queries/answer-sets.js';
import { loadQuerySet } from '../../src/queries/load.js';
import { writeQueries } from '../../src/queries/write.js';
import { project, toJsonl } from '../support/project.js';
import { load, problemsOf, rowsOf } from './support.js';

const ROWS = [
  {
    id: 'a',
    query: 'Who?',
    answer_set: [['Mark Twain', 'Samuel Clemens'], 'Paris, Texas'],
    weight: 1.125,
    cluster: '7',
  },
  { id: 'b', query: 'Which?', answer_set: ['One, only'], weight: 2500, cluster: 'acme' },
];
const codesFor = (rows) => adviseOn(rows, rows, '2030-01-01').map(({ code }) => code);

it.each(['jsonl', 'json', 'csv', 'tsv', 'yaml'])('weights, clusters and sets survive in %s', async (format) => {
  const file = project().path(`set.${format}`);
  await writeQueries(file, ROWS);
  expect((await loadQuerySet(file)).set.queries).toEqual(ROWS);
});

it('keeps the version that 0.1.0 gave a set, also one with columns of these names', async () => {
  expect((await load('id,query,answer\na,Who?,Ada\n')).set.version).toBe('89ebffcb3bfd5494');
  expect((await load('id,query,weight,cluster\na,Who?,3,acme\n')).set.version).toBe('1573dd4a709f4721');
});

describe('weights', () => {
  it.each([
    [
      ['1,250', '3'],
      [1250, 3],
    ],
    [
      ['1,250', '0,5'],
      [1.25, 0.5],
    ],
    [
      ['1.250', '2,5'],
      [1250, 2.5],
    ],
    [
      ['12.5%', '1e3'],
      [0.125, 1000],
    ],
  ])('reads %j', async (cells, weights) => {
    const rows = await rowsOf(`Query;Weight\n${cells.map((cell, at) => `q${at};${cell}\n`).join('')}`);
    expect(rows.map(({ weight }) => weight)).toEqual(weights);
  });

  it.each([0, -1, 'heavy', 'Infinity', true, [1]])('refuses %j', async (weight) => {
    expect(await problemsOf(toJsonl([{ query: 'q', weight }]))).toMatchObject([
      { line: 1, message: expect.stringContaining('"weight" holds') },
    ]);
  });

  it('points out rows without one', () => {
    expect(codesFor([...ROWS, { id: 'c', query: 'Why?' }])).toContain('no_weight');
    expect(codesFor(ROWS)).not.toContain('no_weight');
  });
});

describe('sets', () => {
  it.each([
    ['Paris, Texas | Mark Twain / Samuel Clemens', ['Paris, Texas', ['Mark Twain', 'Samuel Clemens']]],
    ['Malta, Trinidad and Tobago, and Cuba', ['Malta', 'Trinidad and Tobago', 'Cuba']],
    ['Oman (Solar, Wind), 1,000, May 4, 2020', ['Oman (Solar, Wind)', '1,000', 'May 4, 2020']],
    ['Chad: 2009, 2020, Peru: 2020', ['Chad: 2009, 2020', 'Peru: 2020']],
    ['1. Fishing\n2. Boats, small', ['Fishing', 'Boats, small']],
    ["['a', ['b', 'c'], 'a']", ['a', ['b', 'c']]],
    [
      [2017, 2023],
      ['2017', '2023'],
    ],
  ])('reads %j', async (answer_set, items) => {
    expect((await rowsOf(toJsonl([{ query: 'q', answer_set }])))[0].answer_set).toEqual(items);
  });

  it.each([
    ['Belgium, Netherlands and Luxembourg', true],
    ['Mark Twain / Samuel Clemens', true],
    ['Bombay or Mumbai', true],
    ['Mark Twain (aka Samuel Clemens)', true],
    ['比利时、荷兰和卢森堡', true],
    ['Paris, Texas', false],
    ['March 4, 2020', false],
    ['1,000,000', false],
    ['Romeo and Juliet', false],
    ['AC/DC', false],
    ['120 km/h', false],
  ])('knows whether %j may be several answers', (answer, several) => {
    expect(mayBeSeveral(answer)).toBe(several);
    expect(codesFor([{ id: 'a', query: 'q', answers: [answer] }]).includes('list_or_alternatives')).toBe(several);
  });
});
