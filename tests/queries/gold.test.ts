import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { toJsonl } from '../support/project.js';
import { load, problemsOf, rowsOf, said } from './support.js';

const answersOf = async (content, name, map) => (await rowsOf(content, name, map)).map(({ answers }) => answers);

describe('a table with no header', () => {
  it('is read as ids and texts where it has that shape', async () => {
    expect(await rowsOf('101\tWho, then?\nq-2\tWhy?\n')).toEqual([
      { id: '101', query: 'Who, then?' },
      { id: 'q-2', query: 'Why?' },
    ]);
  });

  it('is read whole by the positions that its refusal advises', async () => {
    const table = 'Who?,Ada\nWhere?,Oslo\n';
    expect((await problemsOf(table, 'a.csv'))[0].fix).toContain('--map query=1 --map answers=2');
    expect(await answersOf(table, 'a.csv', { query: '1', answers: '2' })).toEqual([['Ada'], ['Oslo']]);
    expect(await answersOf(`0,1\n${table}`, 'a.csv', { query: '0', answers: '1' })).toEqual([['Ada'], ['Oslo']]);
  });
});

describe('gold that points into choices', () => {
  const rows = (answers, choices = ['red', 'green', 'blue']) =>
    toJsonl(answers.map((answer, at) => ({ query: `q${at}`, choices, answer })));

  it.each([[[0, 2]], [[['0'], '2']], [[1, 3]], [['A', '(c)']], [['red', 'blue']]])('reads %j', async (answers) => {
    expect(await answersOf(rows(answers))).toEqual([['red'], ['blue']]);
  });

  it('reads a column for each choice, and leaves an answer that is itself a choice', async () => {
    expect(await answersOf('question,A,B,answer\nWhich?,red,green,B\n')).toEqual([['green']]);
    expect(await answersOf(rows(['2', '1'], ['1', '2', '4']))).toEqual([['2'], ['1']]);
  });

  it('does not guess whether positions count from 0', async () => {
    expect((await problemsOf(rows([1, 2])))[0].message).toContain('from 0 or from 1');
  });
});

it("reads promptfoo's assertions, and names the kinds that have no match", async () => {
  const cells = [
    'icontains: Ada',
    'Oslo',
    'contains-any: a,b',
    'contains-all: a,b',
    'llm-rubric: is kind',
    'is-json',
    'not-contains: x',
  ];
  const loaded = await load(`question,__expected\n${cells.map((cell, at) => `q${at},"${cell}"\n`).join('')}`);
  expect(loaded.set.queries.map(({ id, query, ...gold }) => gold)).toEqual([
    { answers: ['Ada'] },
    { answers: ['Oslo'] },
    { answers: ['a', 'b'] },
    { answer_must_contain: ['a', 'b'] },
    { correct_looks_like: 'is kind' },
    {},
    {},
  ]);
  expect(said(loaded)).toMatch(/"is-json" have no match.*"not-contains" have no match/s);
  const yaml = 'tests:\n  - vars: { question: Who? }\n    assert:\n      - { type: contains, value: Ada }\n';
  expect(await rowsOf(yaml, 'a.yaml')).toMatchObject([{ query: 'Who?', answers: ['Ada'] }]);
  expect(await answersOf('query,answer\nWhich?,python: 3.12\n')).toEqual([['python: 3.12']]);
});

it('takes no placeholder for gold', async () => {
  const cells = ['TBD', 'todo', '???', '[to be confirmed]', 'N/A', 'TBD: ask sales', 'Ada|tbd', 'None', 'Tbilisi'];
  const loaded = await load(`query,answers,criteria\n${cells.map((cell, at) => `q${at},${cell},TBD\n`).join('')}`);
  expect(loaded.set.queries.flatMap(({ answers }) => answers ?? [])).toEqual(['Ada', 'None', 'Tbilisi']);
  expect(loaded.set.queries.filter((row) => row.correct_looks_like)).toEqual([]);
  expect(said(loaded)).toContain('are not gold');
});

it("takes the user's question out of a conversation", async () => {
  const input = [
    { role: 'system', content: 'Be kind.' },
    { role: 'user', content: 'Who?' },
  ];
  for (const given of [input, JSON.stringify(input)])
    expect(await rowsOf(toJsonl([{ input: given, ideal: 'Ada' }]))).toMatchObject([
      { query: 'Who?', answers: ['Ada'] },
    ]);
});

it('refuses YAML past 10 MB, whatever its name', async () => {
  const yaml = '- query: Who?\n'.repeat(800_000);
  for (const [content, name] of [
    [yaml, 'a.yaml'],
    [yaml, 'a.txt'],
    [gzipSync(yaml), 'a.yaml.gz'],
  ])
    expect((await problemsOf(content, name))[0].message).toContain('10 MB for YAML');
});
