import { existsSync, rmSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { project } from '../support/project.js';
import { numberedQueries } from '../support/server.js';

const KEY = 'module-key-0123456789';

function withModule(source, { name = 'mine.ts', ...settings } = {}) {
  const providers = [{ name: 'mine', use: 'module', path: name, api_key: '${MY_KEY}', params: { index: 'docs' } }];
  const yaml = { queries: 'q.jsonl', retries: 0, providers, ...settings };
  return project({ [name]: source, 'q.jsonl': numberedQueries(4), 'searchproof.yaml': yaml }, { MY_KEY: KEY });
}

describe("a user's module", () => {
  it('searches in TypeScript, and is not run again by a rescore', async () => {
    const user = withModule(`
      import { writeFileSync } from 'node:fs';
      import { defineProvider } from 'searchproof';
      writeFileSync('loaded', '');
      const connection = setInterval(() => {}, 1000);
      export default defineProvider({
        close: () => clearInterval(connection),
        async search(search) {
          const text: string = 'answer' + search.query.split(' ')[1] + ' ' + JSON.stringify(search);
          return { hits: [{ url: 'https://a.example', text, date: new Date(Date.UTC(2026, 0, 2)) }, {}], billedUsd: 0.25 };
        },
      });`);
    const [{ metrics }] = (await user.json(['run', '--yes'])).providers;
    expect([metrics['ar@1'].value, metrics.search_cost_usd.value]).toEqual([1, 1]);
    const [{ hits }] = await user.trials();
    expect(hits).toMatchObject([{ date: '2026-01-02T00:00:00.000Z' }]);
    expect(hits[0].text).toContain('"results":10,"params":{"index":"docs"},"apiKey":"[redacted]"');
    expect(user.filesWith(KEY)).toEqual([]);

    rmSync(user.path('loaded'));
    expect((await user.json(['rescore'])).providers[0].metrics['ar@1'].value).toBe(1);
    expect(existsSync(user.path('loaded'))).toBe(false);
  });

  it('fails only the trial in which it throws, hangs or gives something else', async () => {
    const source = `module.exports = { search({ query }) {
      if (query.endsWith('0')) throw new Error('boom');
      if (query.endsWith('1')) return new Promise(() => {});
      if (query.endsWith('2')) return { items: [] };
      return [];
    } };`;
    const [mine] = (await withModule(source, { name: 'mine.cjs', timeout_seconds: 1 }).json(['run', '--yes']))
      .providers;
    expect(mine.trials).toMatchObject({ error: 3, empty: 1 });
    expect(mine.failures.map(({ kind }) => kind).sort()).toEqual(['timeout', 'unavailable', 'unreadable']);
  });

  it('stops at an error with the status of a bad key', async () => {
    const source = `export default { search() { throw Object.assign(new Error('No'), { status: 401 }); } };`;
    const report = await withModule(source, { name: 'mine.mjs' }).json(['run', '--yes'], { code: 3 });
    expect(JSON.stringify(report.warnings)).toContain('MY_KEY');
  });

  it.each([
    ['export default 3', /mine\.ts: This module has no search function/],
    ['export default {', /mine\.ts: This module could not be loaded/],
  ])('is refused before the run if it is "%s"', async (source, message) => {
    expect(await withModule(source).cli(['run', '--yes'])).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(message),
    });
  });
});
