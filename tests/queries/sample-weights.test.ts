import { expect, it } from 'vitest';
import { sampleLog } from '../../src/queries/sample.js';
import { fromJsonl, project } from '../support/project.js';
import { fileWith } from './support.js';

// Ten queries make 64% of the searches. A provider serves those, and every fourth of the others.
const LOG = Array.from({ length: 400 }, (_, at) => ({
  query: `q${at}`,
  count: at < 10 ? 500 : 1 + (at % 13),
  type: at % 10 === 0 ? 'rare' : 'usual',
}));
const CSV = `query,count,type\n${LOG.map((row) => `${Object.values(row)}\n`).join('')}`;
const isServed = ({ query }) => Number(query.slice(1)) < 10 || Number(query.slice(1)) % 4 === 0;
const sum = (values) => values.reduce((total, value) => total + value, 0);
const shareOf = (rows, field) =>
  sum(rows.filter(isServed).map((row) => row[field])) / sum(rows.map((row) => row[field]));

it.each([
  ['by traffic', (draw) => draw({ size: 80 }), 0.025],
  ['by type', (draw) => draw({ size: 80, by: 'type' }), 0.05],
  ['in two steps', async (draw) => draw({ size: 20, keep: await draw({ size: 60 }) }), 0.025],
])('weighs a sample drawn %s so that it stands for the traffic', async (_, sample, spread) => {
  const file = fileWith(CSV);
  const [errors, totals] = [[], []];
  for (let seed = 0; seed < 60; seed++) {
    const rows = await sample(async (options) => (await sampleLog(file, { seed, by: 'traffic', ...options })).rows);
    expect(new Set(rows.map(({ query }) => query)).size).toBe(80);
    errors.push(shareOf(rows, 'weight') - shareOf(LOG, 'count'));
    totals.push(sum(rows.map(({ weight }) => weight)) / sum(LOG.map(({ count }) => count)));
  }
  expect(Math.abs(sum(errors) / 60)).toBeLessThan(spread / 2);
  expect(Math.sqrt(sum(errors.map((error) => error ** 2)) / 60)).toBeLessThan(spread);
  expect(Math.abs(sum(totals) / 60 - 1)).toBeLessThan(0.02);
});

it('gives the counts themselves where all queries are drawn', async () => {
  const { rows } = await sampleLog(fileWith('one\nOne?\none\ntwo\n'), { size: 2, seed: 1, by: 'traffic' });
  expect(rows.map(({ weight }) => weight).sort()).toEqual([1, 3]);
});

it('draws more queries, leaving out or keeping those of a set', async () => {
  const user = project({ 'log.txt': 'one\none\ntwo\nthree\n', 'gold.csv': 'query,answer,owner\nOne?,Ada,sales\n' });
  const sample = async (flag) => fromJsonl((await user.cli(['queries', 'sample', 'log.txt', flag, 'gold.csv'])).stdout);
  expect((await sample('--exclude')).map(({ query }) => query).sort()).toEqual(['three', 'two']);
  expect(await sample('--keep')).toMatchObject([
    { answers: ['Ada'], owner: 'sales', weight: 2 },
    { weight: 1 },
    { weight: 1 },
  ]);
});
