import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import iconv from 'iconv-lite';
import { describe, expect, it } from 'vitest';
import { addQuery } from '../../src/queries/add.js';
import { adviseOn } from '../../src/queries/advice.js';
import { loadQuerySet } from '../../src/queries/load.js';
import { nearDuplicates } from '../../src/queries/near-duplicates.js';
import { fromJsonl, project } from '../support/project.js';
import { httpProvider, numberedQueries, numberOf, results, serve } from '../support/server.js';
import { fileWith } from './support.js';

describe('adding a query', () => {
  const fields = { query: 'new, "one"', answers: ['a', 'b'], hard: true };

  it.each([
    ['a.jsonl', '{"question":"café","answer":"x"}'],
    ['a.json', '[\n  {"query":"café"}\n]\n'],
    ['a.json', '{"cases":[{"query":"café"}]}'],
    ['a.csv', 'Title\r\nQuestion;Answer\r\ncafé;x\r\n'],
    ['a.csv', iconv.encode('id,query\n1,café', 'windows-1252')],
    ['a.csv.gz', gzipSync('query\ncafé\n')],
    ['a.yaml', '# ours\nqueries:\n  - query: café\n'],
  ])('keeps the form of %s (%#)', async (name, content) => {
    const file = fileWith(content, name);
    await addQuery(file, fields);
    expect((await loadQuerySet(file)).set.queries).toMatchObject([{ query: 'café' }, fields]);
  });

  it('changes nothing if the row is there already, or the format cannot hold it', async () => {
    const file = fileWith('old\n');
    await expect(addQuery(file, { query: 'Old' })).rejects.toThrow('already has');
    await expect(addQuery(file, fields)).rejects.toThrow('queries convert');
    expect(readFileSync(file, 'utf8')).toBe('old\n');
  });

  it('starts a file, which convert and check then read', async () => {
    const { cli, json } = project();
    await cli(['queries', 'add', 'a.csv', 'price of <competitor>', '--answer', '007', '--id', 'x']);
    const { stdout } = await cli(['queries', 'convert', 'a.csv']);
    expect(fromJsonl(stdout)).toEqual([{ id: 'x', query: 'price of <competitor>', answers: ['007'] }]);
    expect((await json(['queries', 'check', 'a.csv'])).warnings.map(({ code }) => code)).toContain('placeholder');
  });
});

describe('advice', () => {
  it('names each weakness of a set', () => {
    const asked = [
      { id: 'a', query: 'pricing of <competitor>', type: 'rare' },
      { id: 'b', query: 'Who is the CEO of Acme?', answers: ['x'] },
      { id: 'c', query: 'who is acme’s ceo', answers: ['x'] },
    ];
    const all = [...asked, { id: 'd', query: 'old', expires: '2020-01-01' }, { id: 'e', query: 'seen', tuning: true }];
    expect(
      adviseOn(all, asked, '2026-01-01')
        .map(({ code }) => code)
        .join(' '),
    ).toBe('placeholder no_criterion near_duplicates expired tuning thin_types no_unanswerable detectable_gap');
  });

  it('says only what a sound set can detect', () => {
    const code = { id: 'code', query: 'is <div> or Vec<T> in a[i] and \\frac{ab}{cd}', unanswerable: true };
    const rows = [...numberedQueries(100), code];
    // (1.96 + 0.84) × √(0.2 / 100) = 0.125
    expect(adviseOn(rows, rows, '2026-01-01')).toEqual([
      { code: 'detectable_gap', message: expect.stringContaining('13 points') },
    ]);
  });

  it.each([
    ['best noise cancelling headphones', 'best noise canceling headphones', 1],
    ['latest Acme funding round amount', 'latest Acme Corp funding round amount', 1],
    ['latest funding round of Acme', 'latest funding round of Globex', 0],
    ['Acme revenue in 2023', 'Acme revenue in 2024', 0],
  ])('compares "%s" with "%s"', (a, b, pairs) => {
    expect(nearDuplicates([{ query: a }, { query: b }])).toHaveLength(pairs);
  });
});

it('keeps a run honest about its set', async () => {
  const server = await serve((request) => results(numberOf(request)));
  const rows = numberedQueries(5, (i) => [{ tuning: true }, { expires: '2020-01-01' }][i]);
  const { json, cli, write } = project({
    'q.jsonl': rows,
    'searchproof.yaml': { queries: 'q.jsonl', providers: [httpProvider('one', server)] },
  });
  expect((await cli(['run', '--dry-run'])).stderr).toContain('1 tuning row is left out');
  const first = await json(['run', '--yes']);
  expect(server.requests).toHaveLength(3);
  expect(first.method.query_set.left_out).toMatchObject({ tuning: 1, expired: 1 });

  await cli(['queries', 'convert', '-o', 'q.csv']);
  const same = await json(['run', 'q.csv', '--yes']);
  expect([same.run.series, same.method.query_set.first_seen]).toEqual([
    first.run.series,
    first.method.query_set.first_seen,
  ]);

  write(
    'q.jsonl',
    rows.map((row) => ({ ...row, answers: ['Nothing'] })),
  );
  const edited = await json(['rescore', '--yes', '--queries', 'q.jsonl']);
  expect(edited.run.series).not.toBe(first.run.series);
  for (const { warnings } of [edited, await json(['run', '--yes'])])
    expect(warnings.map(({ code }) => code)).toContain('criteria_edited');
});
