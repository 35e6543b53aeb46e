import { createServer } from 'node:http';
import { connect } from 'node:net';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { PageFetcher } from '../../src/engine/pages/fetch.js';
import { withToolSession } from '../../src/engine/tool-session.js';
import { loadConfig } from '../../src/protocols/composed.js';
import { withStore } from '../../src/store/store.js';
import { project } from '../support/project.js';
import { article, serveSite } from '../support/site.js';

// Names under `.example` stand for public ones.
vi.mock('tldts', async (original) => {
  const tldts = await original();
  return { ...tldts, parse: (name) => ({ ...tldts.parse(name), isIcann: /\.example\b/.test(name) }) };
});

const LIVE = article('Second pier', 'The harbour office opened a second pier.');
const refresh = (to) =>
  `<html><head><meta http-equiv="refresh" content="0; url=${to}"></head><body>Moved.</body></html>`;

/** Names under `.test` and `intranet` are this machine. No other is found. */
async function resolve(host) {
  if (/\.test$|^intranet$/.test(host)) return [{ address: '127.0.0.1', family: 4 }];
  throw Object.assign(new Error('Not found.'), { code: 'ENOTFOUND' });
}

async function readAll(urls, allow_hosts, more) {
  const user = project({ 'searchproof.yaml': { retries: 0, pages: { allow_hosts, rate_per_second: 1000, ...more } } });
  const config = await loadConfig({ config: user.path('searchproof.yaml') });
  const setup = { config: { ...config, env: {} }, queries: [], providers: [], live: true };
  return withStore(config.store, { create: true }, (store) =>
    withToolSession(store, setup, {}, (session) => {
      const fetcher = new PageFetcher(session, resolve);
      return Promise.all(urls.map((url) => fetcher.read(url)));
    }),
  );
}

describe('a meta refresh', () => {
  it('is followed as a redirect is, under the same guard', async () => {
    const routes = {
      '/live': LIVE,
      '/old': refresh('/older?a=1&amp;b=2'),
      '/older': refresh('live'),
      '/lost': refresh('/gone'),
    };
    const site = await serveSite(Object.assign(routes, { '/ping': refresh('/pong'), '/pong': refresh('/ping') }));
    const { port } = new URL(site.url);
    routes['/inward'] = refresh(`http://intranet:${port}/secret`);
    const urls = ['/old', '/lost', '/ping', '/inward'].map((path) => `http://site.test:${port}${path}`);
    const [old, lost, circling, inward] = await readAll(urls, ['site.test']);
    expect(old).toMatchObject({
      url: urls[0],
      status: 'live',
      title: 'Second pier',
      finalUrl: `http://site.test:${port}/live`,
    });
    expect(site.requests.find(({ path }) => path === '/older').params.get('b')).toBe('2');
    expect([lost.status, circling.status, inward.status]).toEqual(['dead', 'unknown', 'unknown']);
    expect(inward.reason).toContain('private address');
    expect(site.asked('/secret')).toBe(0);
  });
});

describe('with a proxy', () => {
  /** It leads every tunnel to the one site, and notes where each was meant to go. */
  async function proxyTo(site, noProxy = '') {
    const [tunnels, sockets] = [[], []];
    const proxy = createServer().on('connect', ({ url }, socket) => {
      tunnels.push(url);
      const onward = connect(Number(new URL(site.url).port), '127.0.0.1', () =>
        socket.write('HTTP/1.1 200 OK\r\n\r\n'),
      );
      sockets.push(
        socket.on('error', () => {}),
        onward.on('error', () => {}),
      );
      socket.pipe(onward).pipe(socket);
    });
    await new Promise((listening) => proxy.listen(0, '127.0.0.1', listening));
    vi.stubEnv('http_proxy', `http://127.0.0.1:${proxy.address().port}`);
    vi.stubEnv('no_proxy', noProxy);
    onTestFinished(() => {
      vi.unstubAllEnvs();
      for (const socket of sockets) socket.destroy();
      proxy.close();
    });
    return tunnels;
  }

  it('a name that cannot be checked is kept from it, and the message names the setting', async () => {
    const site = await serveSite({ '/live': LIVE });
    const tunnels = await proxyTo(site);
    const [page] = await readAll([`http://news.example:${new URL(site.url).port}/live`], []);
    expect([page.status, page.reason, tunnels]).toEqual(['unknown', expect.stringContaining('trust_proxy'), []]);
  });

  it('a page goes through it, to the address that was checked, and no private one does even if it is trusted', async () => {
    const site = await serveSite({ '/live': LIVE });
    const { port } = new URL(site.url);
    const tunnels = await proxyTo(site);
    const hosts = ['site.test', 'news.example', 'intranet', 'wiki.internal', '127.0.0.1'];
    const pages = await readAll(
      hosts.map((host) => `http://${host}:${port}/live`),
      ['site.test'],
      { trust_proxy: true },
    );
    expect(pages.map(({ status }) => status === 'live')).toEqual([true, true, false, false, false]);
    expect(new Set(tunnels)).toEqual(new Set([`127.0.0.1:${port}`, `news.example:${port}`]));
    expect(new Set(site.requests.map(({ headers }) => headers.host))).toEqual(
      new Set([`site.test:${port}`, `news.example:${port}`]),
    );
  });

  it('a host under NO_PROXY is reached directly, and still checked', async () => {
    const site = await serveSite({ '/live': LIVE });
    const tunnels = await proxyTo(site, 'site.test,intranet');
    const pages = await readAll(
      ['site.test', 'intranet'].map((host) => `${site.url.replace('127.0.0.1', host)}/live`),
      ['site.test'],
    );
    expect([pages[0].status, pages[1].reason, tunnels]).toEqual([
      'live',
      expect.stringContaining('private address'),
      [],
    ]);
  });
});
