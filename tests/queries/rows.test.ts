import { describe, expect, it } from 'vitest';
import { loadQuerySet } from '../../src/queries/load.js';
import { describeWithData, sharedData } from '../support/needs.js';
import { toJsonl } from '../support/project.js';
import { load, problemsOf, rowsOf, said } from './support.js';

describe('columns', () => {
  it('shows the mapping, and lets --map settle the rest', async () => {
    const loaded = await load('My set\nFrage,Category,query\nwer,news,old\n', 'a.csv', { query: 'frage' });
    expect(loaded.set.queries).toMatchObject([{ query: 'wer', type: 'news', original_query: 'old' }]);
    expect(said(loaded)).toContain('query ← frage; type ← category');
    expect((await problemsOf('query,gold\na,b\n', 'a.csv', { answers: 'golt' }))[0].fix).toContain('"gold"');
  });

  it('never takes a system’s answer for the gold one', async () => {
    const rows = await rowsOf(
      toJsonl([
        { question: 'a', gold_answer: 'right', answer: 'wrong' },
        { question: 'b', answer: 'wrong' },
      ]),
    );
    expect(rows.map(({ answers }) => answers)).toEqual([['right'], undefined]);
  });

  it('reads lists in cells, and leaves a single answer whole', async () => {
    const cells = ['a|b', "['a', 'b']", '["a", "b"]', 'a; b', 'Paris, Texas'];
    const rows = await rowsOf(`query\tanswers\n${cells.map((cell, i) => `q${i}\t${cell}\n`).join('')}`);
    expect(rows.map(({ answers }) => answers)).toEqual([...Array(4).fill(['a', 'b']), ['Paris, Texas']]);
    const single = await rowsOf('query\tanswer\nq\t[1, 2]\nr\ta; b\n');
    expect(single.map(({ answers }) => answers)).toEqual([['[1, 2]'], ['a; b']]);
  });

  it('tells domains from prose in acceptable sources', async () => {
    const rows = await rowsOf('query\tacceptable sources\nq\tsec.gov, a.com/x\nr\tthe filing, or sec.gov\n');
    expect(rows.map((row) => row.acceptable_sources)).toEqual([['sec.gov', 'a.com/x'], 'the filing, or sec.gov']);
  });

  it('reads company news, whose cells must all be present', async () => {
    const url = 'https://acme.example/news';
    const samples = [
      { id: '1', question: 'a', expected_answer: 'x', cells: ['$5M', 'Series A'], ground_truth_url: url },
      { id: '2', question: 'b', ground_truth: 'x', gold: { cells: ['$5M', 'Series A'], primary_url: url } },
    ];
    const rows = await rowsOf(JSON.stringify({ samples }));
    const row = { answers: ['x'], answer_must_contain: ['$5M', 'Series A'], reference_urls: [url] };
    expect(rows).toMatchObject([row, row]);
  });

  it.each([
    [JSON.stringify({ cases: [{ question: 'a', company_domain: 'acme.example', pattern: 'hires' }] })],
    [JSON.stringify({ items: [{ question: 'a', gold: { domain: 'acme.example' }, recipe: 'hires' }] })],
    [toJsonl([{ Question: 'a', 'Company Domain': 'acme.example', Pattern: 'hires' }])],
    ['Question,Company domain,Pattern\na,acme.example,hires\n'],
  ])('keeps the domain and the pattern that news indexes look up, in %s', async (content) => {
    expect(await rowsOf(content)).toMatchObject([{ company_domain: 'acme.example', pattern: 'hires', type: 'hires' }]);
  });

  it('points out a misspelt field', async () => {
    const row = { query: 'a', anwser: 'x', tunning: true, expire: '2020-01-01', card: 1, answer_type: 'x' };
    const notes = said(await load(toJsonl([row])));
    expect(notes.match(/(?<=means ")\w+/g)).toEqual(['answers', 'tuning', 'expires']);
  });

  it('never cuts an answer into parts that would match anything', async () => {
    const rows = await rowsOf('query,answers\na,AT&amp;T\nb,R&D; AT&amp;T\nc,="007"\n');
    expect(rows.map(({ answers }) => answers)).toEqual([['AT&amp;T'], ['R&D', 'AT&amp;T'], ['007']]);
    const yaml = (list) => `- query: a\n  answers: ${list}\n`;
    expect(await problemsOf(yaml('[1,000]'))).toMatchObject([{ line: 2, message: 'YAML parts 1,000 at its comma.' }]);
    expect(await rowsOf(yaml('["1,000", 1, 200]'))).toMatchObject([{ answers: ['1,000', '1', '200'] }]);
  });

  it('takes spellings of one type for one type, and says so', async () => {
    const loaded = await load('query,type\na,news\nb,News.\nc,news\n');
    expect(loaded.set.queries.map(({ type }) => type)).toEqual(['news', 'news', 'news']);
    expect(said(loaded)).toContain('"News." was read as "news"');
  });

  it('sets the flag for the type unanswerable', async () => {
    expect(await rowsOf('query,type\nq,Unanswerable\nr,unanswerable.\n')).toMatchObject(
      Array(2).fill({ unanswerable: true }),
    );
  });
});

describe('dates', () => {
  const dated = (...dates) => toJsonl(dates.map((expires, i) => ({ query: `q${i}`, expires })));

  it('reads the usual spellings', async () => {
    const rows = await rowsOf(
      dated('2031/3/4', '4 Mar 2031', 'March 4th, 2031', '04.03.2031', '2031-03-04T10:00:00Z', 47_911),
    );
    expect(new Set(rows.map(({ expires }) => expires))).toEqual(new Set(['2031-03-04']));
  });

  it('reads other languages, short years and the year for never', async () => {
    const rows = await rowsOf(dated('4. März 2031', 'Mar 4, 31', '12/31/9999', '29 Feb 2032'));
    expect(rows.map(({ expires }) => expires)).toEqual(['2031-03-04', '2031-03-04', '9999-12-31', '2032-02-29']);
    expect(await problemsOf(dated('29 Feb 2031', 'March 2031'))).toHaveLength(2);
  });

  it('takes the order of day and month from the column, or says that it is ambiguous', async () => {
    expect((await rowsOf(dated('03/04/2031', '03/25/2031')))[0].expires).toBe('2031-03-04');
    expect((await problemsOf(dated('03/04/2031')))[0].message).toContain('ambiguous');
  });
});

describe('bad rows', () => {
  const lines = (problems) => problems.map(({ line, fix }) => fix && line);

  it('lists all those of a table, each with its line and a fix', async () => {
    const csv = 'id,query,hard\n1,"two\r\nlines",no\n2,,no\n3,"stray,no\n4,"fine",maybe\n1,again,no\n5,a, b,no\n';
    expect(lines(await problemsOf(csv))).toEqual([4, 5, 6, 7, 8]);
  });

  it('lists all those of JSON', async () => {
    const jsonl = '{"query":"a"\n{"query":"b"}\nnonsense\n{"query":" "}\n{"query":"c}\n{"query":"b"}\n';
    expect(lines(await problemsOf(jsonl))).toEqual([1, 3, 4, 5, 6]);
    expect(lines(await problemsOf(JSON.stringify({ items: [{ query: 'a' }, { query: '' }] }, null, 1)))).toEqual([6]);
  });

  it('gives different queries different ids', async () => {
    const rows = await rowsOf('C++\nC#\nc#\n北京\n上海\n');
    expect(new Set(rows.map(({ id }) => id)).size).toBe(5);
  });
});

describeWithData('public benchmarks', () => {
  it.each([
    ['simpleqa.csv', 200, 200],
    ['frames.tsv', 150, 150],
    ['frames.parquet', 150, 150],
    ['freshqa.csv', 200, 200],
    ['deepsearchqa.csv', 150, 150],
    ['exa-company.jsonl', 200, 51],
    ['exa-code-rag.jsonl', 100, 100],
    ['chinese-simpleqa.jsonl', 100, 100],
    ['beir-scifact/queries.jsonl', 160, 0],
  ])('loads %s with its gold answers', async (name, rows, answered) => {
    const { queries } = (await loadQuerySet(sharedData('query-sets', name))).set;
    expect([queries.length, queries.filter(({ answers }) => answers).length]).toEqual([rows, answered]);
    expect(queries.filter((query) => query.acceptable_sources)).toEqual([]);
  });

  it("loads DeepSearchQA's set answers as sets", async () => {
    const { queries } = (await loadQuerySet(sharedData('query-sets', 'deepsearchqa.csv'))).set;
    for (const row of queries) expect(row.answer_set !== undefined).toBe(row.answer_type === 'Set Answer');
    expect(queries.map((row) => row.answer_set)).toContainEqual(['Richmond', 'Blenheim', 'Rangiora']);
  });
});
