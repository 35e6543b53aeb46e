// Wrote tests/fixtures/v1-unfinished with the CLI of 0.1.0: npx jiti tests/run/make-unfinished.ts PATH/TO/cli.js
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import Sqlite from 'better-sqlite3';
import { PROTOCOLS, standIn } from '../support/every-protocol.js';
import { FIXTURE, PORT, purchaseOf } from './unfinished.js';

const folder = mkdtempSync(join(tmpdir(), 'searchproof-'));
const textOf = (content) => (typeof content === 'string' ? content : [content].flat().map(JSON.stringify).join('\n'));
const bought = {};
for (const protocol of PROTOCOLS) {
  bought[protocol] = [];
  // The searches for the second query, and the results of all research jobs, never come.
  const intercept = (request) => {
    const purchase = purchaseOf(request);
    if (protocol === 'research' ? request.method === 'GET' : purchase?.includes('round')) return true;
    if (purchase) bought[protocol].push(purchase);
  };
  const server = await standIn({ port: PORT, intercept });
  for (const [name, content] of Object.entries(server.files(protocol, { queries: 2 })))
    writeFileSync(join(folder, name), textOf(content));
  const child = spawn(process.execPath, [process.argv[2], 'run', '--yes'], { cwd: folder, env: {} });
  await setTimeout(12_000);
  child.kill('SIGKILL');
  await once(child, 'close');
  server.close();
}
const store = new Sqlite(join(folder, '.searchproof/store.db'));
const ids = store.prepare('select id from runs order by created_at').pluck().all();
store.prepare('vacuum into ?').run(join(folder, 'copy.db'));
writeFileSync(join(FIXTURE, 'store.db.gz'), gzipSync(readFileSync(join(folder, 'copy.db'))));
const runs = PROTOCOLS.map((protocol, at) => ({ protocol, id: ids[at], bought: bought[protocol].sort() }));
writeFileSync(join(FIXTURE, 'runs.json'), `${JSON.stringify(runs, null, 2)}\n`);
rmSync(folder, { recursive: true });
