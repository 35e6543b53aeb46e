import { spawnSync } from 'node:child_process';
import { chmodSync, closeSync, existsSync, openSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { costSection } from '../../src/render/sections/results.js';
import { openStore } from '../../src/store/store.js';
import { bench, codesOf } from '../support/model-run.js';
import { describeWith } from '../support/needs.js';
import { describeWithPostgres, ownPostgres } from '../support/postgres.js';
import { CLI, project } from '../support/project.js';
import { numberedQueries, numberOf, results } from '../support/server.js';

const STORE = '.searchproof/store.db';
const event = { runId: 'r', scoringId: null, kind: 'note', data: {}, at: 1 };
const oneLine = (pattern) => new RegExp(`^.*${pattern}.*\\n$`);
const oldStore = () => project({ [STORE]: readFileSync(join(import.meta.dirname, '../fixtures/v1/store.db')) });

/** Root may write to anything, so there the command runs without that right. */
const UNPRIVILEGED = process.getuid() === 0 ? ['setpriv', '--bounding-set=-dac_override'] : [];
function cli(user, args, stdout = 'pipe') {
  const [program, ...rest] = [...UNPRIVILEGED, process.execPath, CLI, ...args];
  return spawnSync(program, rest, { cwd: user.folder, encoding: 'utf8', stdio: ['ignore', stdout, 'pipe'] });
}

/** Replies that do not compress. */
const noisy = (request) => ({
  ...results(numberOf(request)),
  padding: Array.from({ length: 3000 }, (_, i) => Math.sin(i + 3000 * numberOf(request))),
});

describe('a troubled SQLite store', () => {
  it('names the lock when another process keeps it', async () => {
    const path = project().path('store.db');
    const store = await openStore(path, { create: true });
    const other = new Sqlite(path).exec('begin immediate');
    const writes = Promise.allSettled([store.runs.addEvent(event), store.runs.addEvent(event)]);
    let now = performance.now();
    const clock = vi.spyOn(performance, 'now').mockImplementation(() => (now += 1000));
    for (const { reason } of await writes) expect(reason.message).toMatch(/^[^\n]*kept this store locked[^\n]*$/);
    clock.mockRestore();
    other.close();
    await store.runs.addEvent(event);
    await store.close();
  });

  it('counts the paid calls that a full disk lost', async () => {
    const user = await bench({
      queries: numberedQueries(60),
      find: noisy,
      settings: () => ({ protocol: 'retrieval', models: {} }),
    });
    const { code, stderr } = await user.cli(['run', '--yes'], { fileBlocks: 3000 });
    const bought = user.search.requests.length;
    expect(code).toBe(3);
    expect(stderr).toContain('Check the disk');
    expect(stderr).not.toContain('rollback');
    expect(Number(stderr.match(/\$([\d.]+) spent at known prices\n\n/)[1])).toBeCloseTo(bought * 0.005);

    const report = await user.run();
    const lost = user.search.requests.length - 60;
    expect(codesOf(report).includes('unstored')).toBe(lost > 0);
    expect(report.providers[0].metrics.search_cost_usd.value + (report.unstored_cost_usd ?? 0)).toBeCloseTo(
      (60 + lost) * 0.005,
    );
    expect(lost).toBeGreaterThan(0);
    expect(JSON.stringify(costSection(report))).toContain('could not be stored');
  });

  it('writes nothing more once it is found damaged, and says how to save the rest', async () => {
    const user = await bench({ find: noisy, settings: () => ({ protocol: 'retrieval', models: {} }) });
    await user.run();
    const whole = readFileSync(user.path(STORE));
    new Sqlite(user.path(STORE)).exec('update texts set bytes = zeroblob(900)').close();
    await user.inStore(async (store, run) => {
      await expect(store.exchanges.stream(run.id).next()).rejects.toThrow('damaged');
      await expect(store.runs.addEvent(event)).rejects.toThrow('damaged');
      expect(await store.runs.list()).toHaveLength(1);
    });
    for (const broken of [Buffer.from(whole).fill(255, 40_000), whole.subarray(0, whole.length / 2)]) {
      writeFileSync(user.path(STORE), broken);
      const { code, stderr } = await user.cli(['run', '--yes']);
      expect(code).toBe(2);
      expect(stderr).toMatch(oneLine('is damaged.*To save what is left'));
      expect(readFileSync(user.path(STORE)).equals(broken)).toBe(true);
    }
  });
});

describeWith('setpriv', spawnSync(UNPRIVILEGED[0] ?? 'true', ['--version']).status === 0, 'a read-only store', () => {
  it.each([0o700, 0o500])('is read as it is in a folder of mode %i, and nothing is left behind', (mode) => {
    const user = oldStore();
    new Sqlite(user.path(STORE)).exec('pragma journal_mode = WAL').close();
    const protect = (file, folder) => [chmodSync(user.path(STORE), file), chmodSync(user.path('.searchproof'), folder)];
    protect(0o400, mode);
    expect(cli(user, ['export', '--format', 'bundle', '-o', 'bundle'])).toMatchObject({ status: 0 });
    expect(cli(user, ['runs', 'remove', 'latest']).stderr).toMatch(oneLine('read-only'));
    expect(readdirSync(user.path('.searchproof'))).toEqual(['store.db']);
    protect(0o600, 0o700);
    expect(cli(user, ['runs', 'remove', 'latest'])).toMatchObject({ status: 0 });
  });
});

describeWith('/dev/full', existsSync('/dev/full'), 'a full disk behind stdout', () => {
  it.each([['report'], ['export']])('is one line from %s', (command) => {
    const full = openSync('/dev/full', 'w');
    onTestFinished(() => closeSync(full));
    expect(cli(oldStore(), [command], full)).toMatchObject({
      status: 3,
      stderr: expect.stringMatching(oneLine('disk is full')),
    });
  });
});

describeWithPostgres('a troubled Postgres store', () => {
  const postgres = ownPostgres();

  it('is read where it is read-only, and names an outage as one', async () => {
    const url = await postgres.database();
    const store = await openStore(url, { create: true });
    const name = new URL(url).pathname.slice(1);
    const admin = url.replace(/\w+$/, 'postgres');
    await postgres.query(admin, `alter database ${name} set default_transaction_read_only = on`);
    const reader = await openStore(url, { create: false });
    expect(await reader.runs.list()).toEqual([]);
    await expect(reader.runs.addEvent(event)).rejects.toThrow('read-only');
    await reader.close();

    await postgres.query(admin, `drop database ${name} with (force)`);
    await expect(store.runs.addEvent(event)).rejects.toThrow(/connection to this store was lost.*Check the server/);
    await store.close();
  });
});
