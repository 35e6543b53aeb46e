import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { expect, it, onTestFinished } from 'vitest';
import { card, rows, world } from '../features/cards/world.js';
import { served } from '../server/support.js';
import { standIn } from '../support/every-protocol.js';
import { describeWithPostgres, ownPostgres } from '../support/postgres.js';
import { fromJsonl, project } from '../support/project.js';

const NOT_FIGURES = /^(created_at|scored_at|first_seen|checked_at|idleMs|revision|trust|history)$/;
const timeless = (value) =>
  JSON.parse(
    JSON.stringify(value, (name, it) =>
      NOT_FIGURES.test(name) ? undefined : name === 'spentUsd' ? it.toFixed(9) : it,
    ),
  );

describeWithPostgres('commands on Postgres', () => {
  const postgres = ownPostgres();

  /** One folder, whose commands can be given either store. */
  async function both(protocol) {
    const server = await standIn();
    onTestFinished(server.close);
    const user = project(server.files(protocol));
    const [file, url] = [user.path('.searchproof/store.db'), await postgres.database()];
    const on = (store) => async (args, options) => {
      const { code, stdout, stderr } = await user.cli([...args, '--store', store], options);
      expect(code, stderr).toBe(0);
      return args.includes('--json') ? timeless(JSON.parse(stdout)) : stdout;
    };
    const [sqlite, pg] = [on(file), on(url)];
    const alike = async (args, options) => {
      const [expected, actual] = await Promise.all([sqlite(args, options), pg(args, options)]);
      expect(actual, args.join(' ')).toEqual(expected);
      return actual;
    };
    return { server, user, file, url, sqlite, pg, alike };
  }

  it('import, diff, rescore, review, serve and export as they do on SQLite', async () => {
    const { user, file, url, sqlite, pg, alike } = await both('lookup');
    for (const [from, to, folder] of [
      [sqlite, pg, 'first'],
      [pg, sqlite, 'second'],
    ]) {
      await from(['run', '--yes']);
      await from(['export', '--format', 'bundle', '-o', folder]);
      await to(['import', folder]);
    }
    expect(await alike(['runs', '--json'])).toHaveLength(2);
    // Each store made one of the runs and imported the other, and a diff says which.
    const diffs = [await sqlite(['diff', '--json']), await pg(['diff', '--json'])];
    expect(diffs[1].providers).toEqual(diffs[0].providers);
    expect(diffs[1].queries.shared).toBe(4);

    await alike(['review', '--grader', 'ann'], { input: 'ynynq' });
    const { run, providers, pairs, people } = await alike(['report', '--json']);
    expect(JSON.stringify(people)).toContain('ann');
    expect(await pg(['rescore', '--yes', '--json'])).toMatchObject({
      run: { id: run.id, scoring: 2 },
      providers,
      pairs,
    });
    await sqlite(['rescore', '--yes']);
    expect(parse(await alike(['review', '--export', '-', '--grader', 'bob'])).length).toBeGreaterThan(4);
    await alike(['export', '--format', 'jsonl']);

    const servers = await Promise.all([file, url].map((store) => served(user, { store })));
    const [{ id }] = fromJsonl(readFileSync(user.path('queries.jsonl'), 'utf8'));
    for (const path of ['queries', 'queries?provider=beta', `query?id=${id}`, 'progress', 'review']) {
      const [expected, actual] = await Promise.all(servers.map(({ ask }) => ask(`/api/runs/latest/${path}`)));
      expect(actual.status, path).toBe(200);
      expect(timeless(actual.json), path).toEqual(timeless(expected.json));
    }
    await pg(['runs', 'remove', run.id]);
    expect(await pg(['runs', '--json'])).toHaveLength(1);
  }, 300_000);

  it('check citations as they do on SQLite, and pay for a judgment once', async () => {
    const { server, user, pg, alike } = await both('research');
    const [page] = fromJsonl(readFileSync(join(import.meta.dirname, '../../examples/demo/corpus.jsonl'), 'utf8'));
    const sources = `1. ${server.url}/pages/${page.id}\n2. ${server.url}/pages/gone`;
    user.write('report.md', `It has 12 offices [1]. It employs 9,000 people [2].\n\n## Sources\n${sources}\n`);
    const command = ['citations', 'report.md', '--yes', '--json'];
    expect((await alike(command)).citations).toMatchObject([{ status: 'live' }, { status: 'dead' }]);
    const judged = () => server.requests.filter(({ method }) => method === 'POST').length;
    const before = judged();
    await pg(command);
    expect([before > 0, judged()]).toEqual([true, before]);
  });

  it('build cards, and go on after the budget without paying twice', async () => {
    const store = await postgres.database();
    const researcher = ({ toolResults }) =>
      toolResults.length === 0 ? { calls: [{ name: 'search', input: { query: 'Fernwick 7' } }] } : card();
    const queries = rows(3, () => ({ scoring_card: undefined }));
    const { user, search, set } = await world({ queries, researcher, settings: { store, budget_usd: 0.035 } });
    const first = await user.json(['cards', 'build', '--yes'], { code: 3 });
    set({ budget_usd: 1 });
    expect((await user.json(['cards', 'build', '--yes'])).built).toBe(3 - first.built);
    expect(search.requests).toHaveLength(3 * 4);
  });
});
