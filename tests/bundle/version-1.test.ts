import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { differences } from '../../src/bundle/differences.js';
import { CORRECTIONS } from '../../src/core/corrections.js';
import { PROTOCOLS } from '../support/every-protocol.js';
import { faultsOf, user } from './support.js';

const fixture = (name) => join(import.meta.dirname, '../fixtures/v1', name);
const jsonIn = (file) => JSON.parse(readFileSync(file, 'utf8'));

/** Fields may be added, sentences reworded, and wrong results corrected. */
const changes = (stated, now) =>
  [...differences(stated, now, { additions: true })].filter(
    ({ path, stated: old }) =>
      old !== undefined &&
      !CORRECTIONS.some(({ report, inReports }) => report?.test(path) && (inReports?.(now) ?? true)) &&
      !/^(warnings|trust)|\.(reason|evidence)$/.test(path),
  );

describe.each(PROTOCOLS)('format version 1, under the %s protocol', (protocol) => {
  it('is still read from its store', async () => {
    const stated = jsonIn(fixture(`${protocol}.json`));
    const reader = user({ '.searchproof/store.db': readFileSync(fixture('store.db')) });
    expect(stated).toMatchObject({ format_version: 1, run: { protocol, complete: true } });
    expect(changes(stated, await reader.report(stated.run.id))).toEqual([]);
  });

  it('is still verified and imported from its bundle', async () => {
    const reader = user();
    const bundle = reader.path('bundle');
    cpSync(fixture(protocol), bundle, { recursive: true });
    expect(await faultsOf(bundle)).toBe('');
    // As any later release sees it.
    reader.write('bundle/manifest.json', { ...jsonIn(join(bundle, 'manifest.json')), searchproof: '0.0.0' });
    expect(await faultsOf(bundle)).toBe('');
    await reader.import(bundle);
    expect(changes(jsonIn(fixture(`${protocol}.json`)), await reader.report())).toEqual([]);
  });
});
