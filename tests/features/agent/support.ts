import { existsSync, readFileSync } from 'node:fs';
import { bench } from '../../support/model-run.js';
import { numberedQueries } from '../../support/server.js';

export const calling = (name, input) => ({ calls: [{ name, input }] });

export const agentBench = ({ settings = {}, ...rest }) =>
  bench({ queries: numberedQueries(1), settings: () => ({ protocol: 'agent', ...settings }), ...rest });

const PRELUDE = `
import { appendFileSync, readFileSync } from 'node:fs';
const task = JSON.parse(readFileSync(0, 'utf8'));
const note = (value) => appendFileSync('notes.jsonl', JSON.stringify(value) + '\\n');
const post = async (url, body) => {
  const response = await fetch(url, { method: 'POST', body: JSON.stringify(body) });
  return { status: response.status, ...(await response.json()) };
};
const search = (query = task.query) => post(task.search_url, { query });
`;

/** A project whose agent is a command that runs this source. `notes()` gives what it passed to `note`. */
export async function commandBench(source, { settings, agent, files, ...rest } = {}) {
  const user = await agentBench({
    models: {},
    files: { 'agent.mjs': PRELUDE + source, ...files },
    settings: { agent: { command: [process.execPath, 'agent.mjs'], ...agent }, ...settings },
    ...rest,
  });
  const path = user.path('notes.jsonl');
  const notes = () =>
    existsSync(path) ? readFileSync(path, 'utf8').trim().split('\n').filter(Boolean).map(JSON.parse) : [];
  return { ...user, notes };
}
