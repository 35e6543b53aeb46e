import { gzipSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { eachRecord, readRecords } from '../../src/queries/records.js';
import { sampleLog } from '../../src/queries/sample.js';
import { fromJsonl, project, toJsonl } from '../support/project.js';
import { fileWith } from './support.js';

const draw = async (file, options) => (await sampleLog(file, { size: 10, seed: 1, by: 'traffic', ...options })).rows;
const texts = (rows) => rows.map(({ query }) => query).sort();

it.each([
  ['repeated rows', 'common\nCommon?\ncommon\nrare\n'],
  ['a count column', 'query,count\ncommon,"3,000"\nrare,1000\n'],
])(
  'draws in proportion to traffic, given %s',
  async (_, log) => {
    const file = fileWith(log);
    let rare = 0;
    for (let seed = 0; seed < 400; seed++) rare += Number((await draw(file, { size: 1, seed }))[0].query === 'rare');
    expect(Math.abs(rare - 100)).toBeLessThan(30);
    expect(await draw(file)).toHaveLength(2);
  },
  120_000,
);

it.each([
  ['JSON', '{"query":"a","frequency":1.125}\n{"query":"b","frequency":0.375}\n'],
  ['a table', 'query,frequency\na,0.875\nb,0.625\n'],
  ['a column where only a later value shows it', 'query,frequency\na,1.125\nb,0.375\n'],
  ['a column with decimal commas', 'query;frequency\na;1,125\nb;0,375\n'],
])('takes no fraction in %s for thousands', async (_, log) => {
  expect((await sampleLog(fileWith(log), { size: 1, seed: 1, by: 'traffic' })).searches).toBe(1.5);
});

it.each([
  ['1,200', '30', 1230],
  ['1.200', '1.000.000', 1_001_200],
  ['1 200', '2.5', 1202.5],
  ['1,200', '1,000.250', 2200.25],
])('adds the counts %s and %s', async (a, b, total) => {
  const file = fileWith(`query\tcount\na\t${a}\nb\t${b}\n`);
  expect((await sampleLog(file, { size: 1, seed: 1, by: 'traffic' })).searches).toBe(total);
});

it('draws evenly by type, and the same for the same seed', async () => {
  const type = (i) => (i < 2 ? 'tiny' : i < 30 ? 'small' : 'large');
  const file = fileWith(toJsonl(Array.from({ length: 900 }, (_, i) => ({ query: `q${i}`, type: type(i) }))));
  const rows = await draw(file, { by: 'type', size: 12 });
  expect(['tiny', 'small', 'large'].map((name) => rows.filter((row) => row.type === name).length)).toEqual([2, 5, 5]);
  expect(await draw(file, { by: 'type', size: 12 })).toEqual(rows);
  expect(await draw(file, { by: 'type', size: 12, seed: 2 })).not.toEqual(rows);
});

it.each([
  ['CSV', (rows) => `id,query\r\n${rows.map(({ id, query }) => `${id},"${query}"\r\n`).join('')}`],
  ['a JSON array', (rows) => JSON.stringify(rows, null, 1)],
  ['gzipped JSONL', (rows) => gzipSync(toJsonl(rows))],
])(
  'streams %s to the same rows as a whole read',
  async (_, save) => {
    const file = fileWith(save(Array.from({ length: 9000 }, (_, id) => ({ id, query: `${'中'.repeat(200)}\n${id}` }))));
    const streamed = [];
    const keep = (it) => streamed.push(it);
    await eachRecord(file, { limited: false }, keep, keep);
    expect(streamed).toHaveLength(9000);
    expect(JSON.stringify(streamed) === JSON.stringify((await readRecords(file)).records)).toBe(true);
  },
  120_000,
);

const span = (attributes, traceId) => ({
  name: 'span',
  traceId,
  attributes: Object.entries(attributes).map(([key, stringValue]) => ({ key, value: { stringValue } })),
});
const traces = (spans) =>
  fileWith(toJsonl(spans.map((one) => ({ resourceSpans: [{ scopeSpans: [{ spans: [one] }] }] }))));

it('counts a search once when a model, a tool and a retriever all show it', async () => {
  const call = 'llm.output_messages.0.message.tool_calls.0.tool_call.function';
  const asked = (query) => ({ [`${call}.name`]: 'web_search', [`${call}.arguments`]: JSON.stringify({ query }) });
  const tool = { 'openinference.span.kind': 'TOOL', 'tool.name': 'web_search', 'input.value': '{"query":"one"}' };
  const parts = [{ type: 'tool_call', name: 'web_search', arguments: { query: 'three' } }];
  const file = traces([
    span(asked('one'), 'a'),
    span({ 'openinference.span.kind': 'RETRIEVER', 'input.value': 'one' }, 'a'),
    span(tool, 'a'),
    span(tool, 'a'),
    span(tool, 'b'),
    span(asked('two'), 'c'),
    span({ 'gen_ai.operation.name': 'chat', 'gen_ai.output.messages': JSON.stringify([{ parts }]) }, 'd'),
  ]);
  const { rows, searches } = await sampleLog(file, { size: 10, seed: 1, by: 'traffic' });
  expect([texts(rows), searches]).toEqual([['one', 'three', 'two'], 5]);
});

it("takes neither hidden arguments nor a tool's schema for a query, and says why there is none", async () => {
  const file = traces([
    span({ 'tool.name': 'web_search', 'input.value': '__REDACTED__' }),
    span({ 'tool.name': 'web_search', 'tool.parameters': '{"query": "str"}' }),
  ]);
  await expect(draw(file)).rejects.toThrow(/holds no queries.*record content/);
});

it('takes search tool calls from traces', async () => {
  const spans = [
    span({ 'gen_ai.tool.name': 'web_search', 'gen_ai.tool.call.arguments': '{"query":"one"}' }),
    span({ 'ai.toolCall.name': 'tavily', 'ai.toolCall.args': '{"queries":["two","three"]}' }),
    span({ 'openinference.span.kind': 'RETRIEVER', 'input.value': 'four' }),
    span({ 'openinference.span.kind': 'LLM', 'input.value': 'a prompt' }),
    span({ 'gen_ai.tool.name': 'run_sql', 'gen_ai.tool.call.arguments': '{"query":"select 1"}' }),
  ];
  const trace = { resourceSpans: [{ scopeSpans: [{ spans }] }] };
  for (const content of [JSON.stringify(trace, null, 2), toJsonl([trace, trace])])
    expect(texts(await draw(fileWith(content)))).toEqual(['four', 'one', 'three', 'two']);
  expect(texts(await draw(fileWith(toJsonl([trace])), { tools: ['run_sql'] }))).toEqual(['select 1']);
});

it('writes rows ready for criteria, and points out private text', async () => {
  const queries = [
    'mail jo@acme.example',
    'call +44 20 7946 0958',
    'is sk-abc123abc123abc123abc valid',
    'GDP 2019-2024',
  ];
  const log = toJsonl(queries.map((query) => ({ query, user: 'u1', answer: 'the agent said' })));
  const { stdout, stderr } = await project({ 'log.txt': `${log}{"event":"login"}\n{"que` }).cli([
    'queries',
    'sample',
    'log.txt',
  ]);
  expect(fromJsonl(stdout).map(Object.keys)).toEqual(
    Array(4).fill(['id', 'query', 'weight', 'answers', 'correct_looks_like', 'origin']),
  );
  expect(stdout).not.toContain('the agent said');
  expect(stderr.match(/1 query seems to hold/g)).toHaveLength(3);
  expect(stderr).toContain('Skipped 2 rows');
});
