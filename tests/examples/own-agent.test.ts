import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { agentBench, calling } from '../features/agent/support.js';
import { reader, valuesOf } from '../support/model-run.js';
import { describeWith } from '../support/needs.js';
import { article, LOOPBACK_PAGES, serveSite } from '../support/site.js';

const example = (file) => join(import.meta.dirname, '../../examples/own-agent', file);

describeWith('Python', spawnSync('python3', ['--version']).status === 0, 'the example agents', () => {
  it.each([
    ['python3', 'agent.py'],
    [process.execPath, 'agent.mjs'],
  ])('search, read a page and answer, with %s', async (program, file) => {
    const site = await serveSite({ '/a': article('A page', 'After a long while, it is answer0.') });
    const steps = [
      calling('search', { query: 'question 0' }),
      calling('fetch', { url: `${site.url}/gone` }),
      calling('fetch', { url: `${site.url}/a` }),
    ];
    const { run, write, llm } = await agentBench({
      find: () => ({ results: [{ url: `${site.url}/a`, title: 'A teaser', text: 'Read on.' }] }),
      models: { writer: (turn) => steps[turn.toolResults.length] ?? reader(turn) },
      settings: { agent: { command: [program, example(file)] }, tools: ['search', 'fetch'], pages: LOOPBACK_PAGES },
    });
    write('.env', `AGENT_BASE_URL=${llm.url}/v1\nAGENT_MODEL=writer\n`);
    expect(valuesOf(await run(), 'alpha')).toMatchObject({
      accuracy: 1,
      search_calls: 1,
      fetch_calls: 2,
      failed_fetch_calls: 1,
      model_tokens: 440,
    });
    expect(llm.asked[0].tools.map((tool) => tool.function.name)).toEqual(['search', 'fetch']);
    expect(llm.asked.at(-1).toolResults.slice(0, 2)).toEqual([
      expect.stringContaining('Read on.'),
      expect.stringContaining('could not be read'),
    ]);
  });
});
