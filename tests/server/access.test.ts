import { existsSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { checkExposure } from '../../src/server/access.js';
import { jsonLog } from '../../src/server/log.js';
import { startApp } from '../support/browser.js';
import { project } from '../support/project.js';
import { scene, typedQueries } from '../web/scene.js';
import { served } from './support.js';

const TOKEN = 'a-token-of-enough-length';

describe('serve', () => {
  it('prints its loopback address, refuses a port in use, makes no store, and stops cleanly', async () => {
    const folder = project();
    const app = await startApp(folder);
    expect(app.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
    expect(await (await fetch(`${app.url}/api/runs`)).json()).toMatchObject({ runs: [] });
    const second = await folder.cli(['serve', '--port', new URL(app.url).port]);
    expect(second).toMatchObject({ code: 2, stderr: expect.stringContaining('is in use') });
    app.child.kill('SIGTERM');
    expect((await app.done).code).toBe(0);
    expect(existsSync(folder.path('.searchproof'))).toBe(false);
  });

  it('needs a sound token for any address but loopback', () => {
    for (const host of ['0.0.0.0', '::', '', '192.0.2.1', '127.0.0.1.example', 'localhost.example'])
      expect(() => checkExposure(host, undefined)).toThrow(/SEARCHPROOF_TOKEN/);
    for (const host of ['127.0.0.1', 'localhost', '::1']) expect(() => checkExposure(host, undefined)).not.toThrow();
    expect(() => checkExposure('0.0.0.0', 'short')).toThrow(/too short/);
    expect(() => checkExposure('0.0.0.0', TOKEN)).not.toThrow();
  });

  it('refuses other hosts and other origins, and sets a strict policy', async () => {
    const { ask, url } = await served(project());
    const status = async (headers) => (await ask('/api/runs', { headers })).status;
    expect(await status({ host: 'localhost:9000' })).toBe(200);
    expect(await status({ origin: url })).toBe(200);
    for (const headers of [
      { host: 'elsewhere.example' },
      { host: '127.0.0.1.elsewhere.example' },
      { origin: 'https://elsewhere.example' },
      { origin: 'http://127.0.0.1:1' },
      { origin: 'null' },
      { 'sec-fetch-site': 'cross-site' },
    ])
      expect(await status(headers), JSON.stringify(headers)).toBe(403);
    const policy = (await ask('/')).headers['content-security-policy'];
    expect(policy).toContain("default-src 'none'");
    expect(policy).not.toMatch(/unsafe|\*|http/);
    expect((await ask('/assets/cli.js')).status).toBe(404);
  });

  it('gives data only for the token, health to anyone, and logs neither', async () => {
    const { ask, lines } = await served(project(), { token: TOKEN, logRequests: true });
    for (const path of ['/api/runs', `/api/runs?token=${TOKEN}`, `/api/runs/${TOKEN}/report`])
      expect((await ask(path)).status).toBe(401);
    expect((await ask('/api/runs', { headers: { authorization: 'Bearer wrong' } })).status).toBe(401);
    expect(
      (await ask('/api/runs', { headers: { authorization: `Bearer ${TOKEN}`, host: 'team.example' } })).status,
    ).toBe(200);
    expect((await ask('/api/session', { body: { token: 'wrong' } })).headers['set-cookie']).toBeUndefined();
    const [cookie] = (await ask('/api/session', { body: { token: TOKEN } })).headers['set-cookie'];
    expect(cookie).toMatch(/HttpOnly; SameSite=Strict/);
    expect(cookie).not.toContain(TOKEN);
    expect((await ask('/api/runs', { headers: { cookie: cookie.split(';')[0] } })).status).toBe(200);
    for (const path of ['/healthz', '/readyz']) expect((await ask(path)).json).toEqual({ status: 'ok' });
    expect(JSON.parse(lines.at(-1))).toMatchObject({ level: 'info', method: 'GET', route: '/readyz', status: 200 });
    expect(lines.join()).not.toContain(TOKEN);
  });

  it('keeps secrets out of a logged failure', () => {
    const lines = [];
    jsonLog((line) => lines.push(line), [TOKEN])('error', 'failure', { message: `postgres://me:pw@db/x ${TOKEN}` });
    expect(JSON.parse(lines[0]).message).toBe('postgres://db/x [redacted]');
  });

  it('stays alive but is not ready while the store cannot be read', async () => {
    const folder = project();
    const { ask } = await served(folder);
    folder.write('.searchproof/store.db', 'This is no database. '.repeat(20));
    expect([(await ask('/healthz')).status, (await ask('/readyz')).status]).toEqual([200, 503]);
  });

  it('validates and bounds what it is sent, and stores none of it', async () => {
    const folder = await scene({ queries: typedQueries(2), settings: { grade_results: true } });
    await folder.run();
    const { ask, latest } = await served(folder);
    const { subject } = (await latest('review/next?grader=ana')).item;
    const post = async (body, headers) => (await ask('/api/runs/latest/review/marks', { body, headers })).status;
    const mark = { subject, value: '3' };
    for (const body of [
      '{',
      '[]',
      { grader: 'ana' },
      { grader: ' ', mark },
      { grader: 'ana', mark: { ...mark, value: '7' } },
      { grader: 'ana', mark: { ...mark, subject: 'none' } },
    ])
      expect(await post(body), JSON.stringify(body)).toBe(400);
    expect(await post({ grader: 'ana', mark }, { 'content-type': 'text/plain' })).toBe(415);
    const large = { grader: 'ana', mark: { ...mark, text: 'x'.repeat(270_000) } };
    expect([await post(large), await post(large, { 'transfer-encoding': 'chunked' })]).toEqual([413, 413]);
    expect((await latest('review/next?grader=ana')).progress.graded).toBe(0);
    for (const [path, error] of [
      ['queries?page=-1', '"page" must be at least 1.'],
      ['queries?page=x', '"page" must be a number.'],
      ['queries?page=1.5', '"page" must be a whole number.'],
      ['queries?sort=x', '"sort" must be one of: slowest, split.'],
      ['query', '"id" is missing.'],
    ])
      expect((await latest(path)).error).toBe(error);
    for (const path of ['none/report', 'latest/query?id=none', 'latest/exchanges/none'])
      expect((await ask(`/api/runs/${path}`)).status).toBe(404);
  });
});
