import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { run } from '../../../src/index.js';
import { codesOf } from '../../support/model-run.js';
import { send } from '../../support/server.js';
import { agentBench } from './support.js';

describe("the user's agent", () => {
  it('is run where a command or a further tool is set, and is never left out in silence', async () => {
    const planWith = async (settings) => {
      const { path } = await agentBench({ settings: { protocol: undefined, ...settings } });
      const { plan } = await run({ config: path('searchproof.yaml'), dryRun: true });
      return [plan.protocol, codesOf(plan).includes('agent_unused')];
    };
    expect(await planWith({ agent: { command: [process.execPath] } })).toEqual(['agent', false]);
    expect(await planWith({ tools: ['search', 'fetch'] })).toEqual(['agent', false]);
    expect(await planWith({ agent: 'agent.mjs' })).toEqual(['lookup', true]);
    expect(await planWith({ protocol: 'lookup', tools: ['search', 'fetch'] })).toEqual(['lookup', true]);
  });

  it("learns that its task has ended, but not the provider's name", async () => {
    const agent = `import { writeFileSync } from 'node:fs';
      export default (query, search, { signal }) => {
        signal.onabort = () => writeFileSync(SEEN, signal.reason.message);
        return search(query);
      };`;
    const find = (_, response) => send(response, 401, { error: 'Invalid API key' });
    const folder = await agentBench({ models: {}, find, settings: { models: undefined, agent: 'agent.mjs' } });
    folder.write('agent.mjs', agent.replace('SEEN', JSON.stringify(folder.path('seen.txt'))));
    expect(JSON.stringify((await folder.run()).warnings)).toMatch(/alpha/);
    expect(readFileSync(folder.path('seen.txt'), 'utf8')).not.toMatch(/alpha/);
  });
});
