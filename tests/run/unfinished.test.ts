import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, it, onTestFinished } from 'vitest';
import { standIn } from '../support/every-protocol.js';
import { project } from '../support/project.js';
import { FIXTURE, PORT, purchaseOf } from './unfinished.js';

const RUNS = JSON.parse(readFileSync(join(FIXTURE, 'runs.json'), 'utf8'));

it.each(RUNS)('finishes a $protocol run that 0.1.0 began, and buys nothing twice', async ({ protocol, id, bought }) => {
  const server = await standIn({ port: PORT });
  onTestFinished(() => server.close());
  const store = gunzipSync(readFileSync(join(FIXTURE, 'store.db.gz')));
  const user = project({ ...server.files(protocol, { queries: 2 }), '.searchproof/store.db': store });

  const { run, providers } = await user.json(['run', '--yes']);

  expect(run).toMatchObject({ id, complete: true });
  expect(providers.map(({ trials }) => trials.answered)).toEqual([2, 2]);
  const now = server.requests.map(purchaseOf).filter(Boolean);
  expect(now.filter((purchase) => bought.includes(purchase))).toEqual([]);
  expect(now.length + bought.length).toBe(4);
});
