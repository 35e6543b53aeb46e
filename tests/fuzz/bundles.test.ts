import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { importBundle } from '../../src/bundle/import.js';
import { verifyBundle } from '../../src/bundle/verify.js';
import { IN_MEMORY } from '../../src/store/sqlite.js';
import { faultsOf, forged, json } from '../bundle/support.js';
import { PROTOCOLS } from '../support/every-protocol.js';
import { project } from '../support/project.js';
import { damaged, runs, swapped, unlessRefused } from './mutate.js';

function copyOf(protocol) {
  const bundle = project().path('bundle');
  cpSync(join(import.meta.dirname, '../fixtures/v1', protocol), bundle, { recursive: true });
  return bundle;
}

it.each(PROTOCOLS)('verifies and imports a damaged bundle of %s, or says what is wrong with it', async (protocol) => {
  const bundle = copyOf(protocol);
  const textOf = (name) => readFileSync(join(bundle, name), 'utf8');
  const names = Object.keys(JSON.parse(textOf('manifest.json')).files).filter(
    (name) => /\.jsonl?$/.test(name) && textOf(name) !== '',
  );
  const changes = fc.oneof(
    ...names.map((name) =>
      fc.tuple(fc.constant(name), fc.oneof(damaged(textOf(name)), { weight: 3, arbitrary: swapped(textOf(name)) })),
    ),
  );
  const property = fc.asyncProperty(changes, async ([name, text]) => {
    const copy = forged(bundle, { [name]: () => text });
    const findings = await unlessRefused(() => verifyBundle(copy));
    const imported = await unlessRefused(() => importBundle(copy, IN_MEMORY));
    if (findings?.faults.length === 0) expect(imported).toMatchObject({ added: true });
  });
  await fc.assert(property, { ...runs(8), endOnFailure: true });
});

it('finds fault with a provider whose settings give it another name', async () => {
  const rename = json(({ scorings }) => Object.assign(scorings[0].providers[0].configuration, { name: 'gamma' }));
  expect(await faultsOf(forged(copyOf('agent'), { 'run.json': rename }))).toContain('run.json');
});
