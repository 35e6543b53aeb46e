import { describe, expect, it } from 'vitest';
import { sampleLog } from '../../src/queries/sample.js';
import { isSensitive } from '../../src/queries/sensitive.js';
import { toJsonl } from '../support/project.js';
import { fileWith } from './support.js';

const draw = async (content, options) => {
  const file = fileWith(typeof content === 'string' ? content : toJsonl(content));
  const { rows } = await sampleLog(file, { size: 10, seed: 1, by: 'traffic', ...options });
  return rows.map(({ query }) => query).sort();
};

const [ASKED, SEARCH, SQL] = ['Who built the pier?', { query: 'pier builder' }, { query: 'select 1' }];
const CHAT = [
  { role: 'system', content: 'Be kind.' },
  { role: 'user', content: 'Hello' },
  { role: 'assistant', content: 'Hello!' },
  { role: 'user', content: [{ type: 'text', text: ASKED }] },
  { role: 'user', content: [{ type: 'tool_result', content: 'Found.' }] },
];
const run = (name, run_type, inputs, parent_run_id = 'r') => ({ trace_id: 'r', name, run_type, inputs, parent_run_id });
const LANGSMITH = [
  run('planner', 'llm', { messages: [[{ id: ['schema', 'HumanMessage'], kwargs: { content: 'Plan it.' } }]] }),
  run('sql', 'tool', SQL),
  { ...run('web_search', 'tool', { input: "{'query': 'pier builder'}" }), extra: { metadata: { env: 'prod' } } },
  run('Agent', 'chain', { messages: [['user', ASKED]] }, null),
];
const observation = (type, name, input) => ({ traceId: 't', type, name, input: JSON.stringify(input) });
const LANGFUSE = [
  observation('TOOL', 'sql', SQL),
  observation('GENERATION', 'llm', CHAT),
  observation('SPAN', 'web_search', SEARCH),
];
const tool = (name, input) => ({ 'gen_ai.tool.name': name, 'gen_ai.tool.call.arguments': JSON.stringify(input) });
const ATTRIBUTES = [tool('sql', SQL), tool('web_search', SEARCH), { 'gen_ai.input.messages': JSON.stringify(CHAT) }];
const pairs = (attributes) => Object.entries(attributes).map(([key, stringValue]) => ({ key, value: { stringValue } }));
const spans = ATTRIBUTES.map((attributes) => ({ traceId: 't', name: 'step', attributes: pairs(attributes) }));
const OTLP = [
  { resourceSpans: [{ resource: { attributes: pairs({ 'service.name': 'shop' }) }, scopeSpans: [{ spans }] }] },
];
const cell = (value) => `"${JSON.stringify(value).replaceAll('"', '""')}"`;

describe.each(
  Object.entries({
    LangSmith: LANGSMITH,
    'LangSmith, nested': [{ ...LANGSMITH[3], child_runs: LANGSMITH.slice(0, 3) }, run('Other', 'chain', {})],
    'LangSmith as CSV': `name,run_type,trace_id,parent_run_id,inputs\n${LANGSMITH.map((it) => `${it.name},${it.run_type},r,${it.parent_run_id ?? ''},${cell(it.inputs)}\n`).join('')}`,
    Langfuse: LANGFUSE,
    "Langfuse's API": JSON.stringify({ data: LANGFUSE, meta: { page: 1 } }),
    OTLP,
    'console spans': ATTRIBUTES.map((attributes) => ({ name: 'step', context: { trace_id: 't' }, attributes })),
  }),
)('an export of %s', (_, log) => {
  it("gives the searches, a named tool's input, or the user's question", async () => {
    expect(await draw(log)).toEqual(['pier builder']);
    expect(await draw(log, { tools: ['sql'] })).toEqual(['select 1']);
    expect(await draw(log, { take: 'question' })).toEqual([ASKED]);
    await expect(draw(log, { tools: ['web'] })).rejects.toThrow(/no call of web\. Their tools are .*sql/);
  });
});

it('takes the questions of traces that show no tool', async () => {
  expect(await draw([LANGSMITH[0], LANGSMITH[3]])).toEqual([ASKED]);
});

it('opens JSON inside the cells of a plain log, and skips what holds no query', async () => {
  const inputs = [CHAT, SEARCH, { page: 2 }].map((it) => JSON.stringify(it));
  expect(await draw([...inputs, '[Acme] prices'].map((input) => ({ input })))).toEqual([
    ASKED,
    '[Acme] prices',
    'pier builder',
  ]);
});

it('follows paths in --map and --where', async () => {
  const log = ['a', 'b', 'c'].map((text) => ({
    body: JSON.stringify({ turns: [{}, { text }] }),
    meta: { 'app.env': text },
  }));
  const map = { query: 'body.turns.-1.text' };
  expect(await draw(log, { map, where: ['meta.app.env=a', 'meta.app.env=c'] })).toEqual(['a', 'c']);
  expect(await draw(LANGSMITH, { map: { query: 'inputs.query' }, tools: ['sql'] })).toEqual(['select 1']);
  expect(await draw(LANGSMITH, { tools: ['sql', 'web_search'], where: ['extra.metadata.env=prod'] })).toEqual([
    'pier builder',
  ]);
  expect(await draw(OTLP, { where: ['service.name=shop'] })).toEqual(['pier builder']);
});

it.each([
  ['one\ntwo\n', { tools: ['web_search'] }, 'plain log'],
  ['one\ntwo\n', { take: 'question' }, 'plain log'],
  ['one\ntwo\n', { where: ['env=prod'] }, 'the field "env"'],
  [OTLP, { where: ['service.name=shoe'] }, 'shop'],
  [OTLP, { map: { query: 'name' } }, 'does not apply'],
  [LANGSMITH, { tools: ['sql'], take: 'question' }, 'does not go with'],
])('refuses a flag that cannot apply (%#)', async (log, options, cause) => {
  await expect(draw(log, options)).rejects.toThrow(cause);
});

it.each([
  ['who is jo.ann+x@mail.acme.example?', 'who is [email]?'],
  ['请联系jo@acme.example', '请联系[email]'],
  ['ring +44 20 7946 0958 or call me on 5551234567', 'ring [phone] or call me on [phone]'],
  ['is sk-abc123abc123abc123abc valid', 'is [key] valid'],
  ['log in with password: hunter2hunter2', 'log in with [key]'],
  ['GDP 2019-2024', 'GDP 2019-2024'],
])('masks %s', async (query, hidden) => {
  expect(await draw([{ query }], { mask: true })).toEqual([hidden]);
  expect(isSensitive(hidden)).toBe(false);
});
