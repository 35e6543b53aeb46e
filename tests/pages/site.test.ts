import { gzipSync } from 'node:zlib';
import iconv from 'iconv-lite';
import { describe, expect, it } from 'vitest';
import { PageFetcher } from '../../src/engine/pages/fetch.js';
import { readPage, storedPage } from '../../src/engine/pages/pages.js';
import { withToolSession } from '../../src/engine/tool-session.js';
import { loadConfig } from '../../src/protocols/composed.js';
import { withStore } from '../../src/store/store.js';
import { project } from '../support/project.js';
import { serve } from '../support/server.js';
import { article, LOOPBACK_PAGES, redirect, reply, serveSite } from '../support/site.js';

const LIVE = article('Second pier', 'The harbour office opened a second pier.');

function pdf(text) {
  const stream = `BT /F1 12 Tf 20 100 Td (${text}) Tj ET`;
  const objects = [
    '<</Type/Catalog/Pages 2 0 R>>',
    '<</Type/Pages/Kids[3 0 R]/Count 1>>',
    '<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 200]/Contents 4 0 R/Resources<</Font<</F1<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>',
    `<</Length ${stream.length}>>\nstream\n${stream}\nendstream`,
  ];
  return `%PDF-1.4\n${objects.map((body, i) => `${i + 1} 0 obj\n${body}\nendobj\n`).join('')}trailer<</Root 1 0 R>>\n%%EOF`;
}

/** Gives a function that does its work in a fresh session of one and the same run. */
async function runWith(settings = {}, files = {}) {
  const user = project({ 'searchproof.yaml': { retries: 0, pages: LOOPBACK_PAGES, ...settings }, ...files });
  const config = await loadConfig({ config: user.path('searchproof.yaml') });
  const setup = { config: { ...config, env: {} }, queries: [], providers: [], live: true };
  return (work) =>
    withStore(config.store, { create: true }, (store) => withToolSession(store, setup, { identity: 'one' }, work));
}

async function readAll(site, paths, settings) {
  const pages = await (await runWith(settings))((session) =>
    Promise.all(paths.map((path) => readPage(session, site.url + path))),
  );
  return Object.fromEntries(paths.map((path, at) => [path, pages[at]]));
}

describe('a page', () => {
  it('is classed by what its site answers', async () => {
    const cases = {
      '/live': ['live', LIVE],
      '/moved': ['live', redirect('/live')],
      '/en/': ['live', redirect('/')],
      '/about-errors': [
        'live',
        article('How to fix "page not found" errors', 'Check the link, then the server. '.repeat(30)),
      ],
      '/about-walls': ['live', article('Captcha: a history', 'Sites ask you to verify you are human. '.repeat(60))],
      '/picture': ['live', reply(200, Buffer.from([137, 80, 0, 0]), { 'content-type': 'image/png' })],
      '/missing': ['dead', reply(404)],
      '/gone': ['dead', reply(410)],
      '/moved-and-gone': ['dead', redirect('/gone')],
      '/sign-in': ['blocked', reply(401)],
      '/forbidden': ['blocked', reply(403)],
      '/wall': ['blocked', article('Just a moment...', 'Enable JavaScript and cookies to continue')],
      '/wall-503': ['blocked', reply(503, '<p>Wait.</p>', { 'cf-mitigated': 'challenge' })],
      '/private/a': ['blocked', LIVE],
      '/to-private': ['blocked', redirect('/private/b')],
      '/soft': ['suspect', article('Page not found | Example', 'Try our search.')],
      '/soft-de': ['suspect', article('Beispiel', 'Die Seite wurde nicht gefunden.')],
      '/2019/old-story': ['suspect', redirect('/')],
      '/soft-long': ['suspect', article('Page not found | Example', 'Here are our latest stories. '.repeat(250))],
      '/soft-polite': ['suspect', article('Example', "We couldn't find what you were looking for.")],
      '/parked': ['suspect', article('example.com', 'This domain is for sale.')],
      '/to-error': ['suspect', redirect('/404.html')],
      '/404.html': ['live', LIVE],
      '/forwards-home': ['suspect', '<html><meta http-equiv="refresh" content="0; url=/"></html>'],
      '/empty': ['suspect', ''],
      '/busy': ['unknown', reply(429, '', { 'retry-after': '3600' })],
      '/broken': ['unknown', reply(500)],
      '/loop': ['unknown', redirect('/loop')],
      '/to-file': ['unknown', redirect('ftp://127.0.0.1/a')],
      '/bomb': ['unknown', reply(200, gzipSync(Buffer.alloc(64 * 2 ** 20)), { 'content-encoding': 'gzip' })],
    };
    const site = await serveSite({
      ...Object.fromEntries(Object.entries(cases).map(([path, [, route]]) => [path, route])),
      '/': article('Example', 'Welcome.'),
      '/robots.txt': 'User-agent: searchproof\nDisallow: /private',
    });
    const pages = await readAll(site, Object.keys(cases));
    for (const [path, [status]] of Object.entries(cases))
      expect(pages[path].status, `${path}: ${pages[path].reason}`).toBe(status);
    expect(pages['/moved']).toMatchObject({
      url: `${site.url}/moved`,
      finalUrl: `${site.url}/live`,
      title: 'Second pier',
    });
    expect(pages['/to-private'].finalUrl).toBe(`${site.url}/private/b`);
    expect(pages['/bomb'].reason).toMatch(/20 MB/);
    expect(pages['/loop'].reason).toMatch(/10 redirects/);
    expect([site.asked('/private/a'), site.asked('/private/b'), site.asked('/robots.txt')]).toEqual([0, 0, 1]);
    for (const { headers } of site.requests) expect(headers['user-agent']).toMatch(/^searchproof\//);
  });

  it('is unknown if it drips for ever, or if its site cannot give its robots.txt', async () => {
    const drip = (_, response) => {
      const timer = setInterval(() => response.write('a'), 20);
      response.on('close', () => clearInterval(timer));
    };
    const pages = await readAll(await serveSite({ '/drip': drip }), ['/drip'], { timeout_seconds: 1 });
    expect(pages['/drip']).toMatchObject({ status: 'unknown', reason: expect.stringContaining('within 1 s') });
    const site = await serveSite({ '/robots.txt': reply(503), '/a': LIVE });
    expect((await readAll(site, ['/a']))['/a'].status).toBe('unknown');
    expect(site.asked('/a')).toBe(0);
  });

  it('is asked for again after a passing failure', async () => {
    let asked = 0;
    const site = await serveSite({
      '/a': (...args) => (asked++ ? reply(200, LIVE) : reply(429, '', { 'retry-after': '0' }))(...args),
    });
    expect((await readAll(site, ['/a'], { retries: 1 }))['/a'].status).toBe('live');
  });

  it('gives its main text from HTML, PDF and plain text, in any charset', async () => {
    const site = await serveSite({
      '/html': LIVE,
      '/pdf': reply(200, pdf('Revenue rose by a fifth.'), { 'content-type': 'application/octet-stream' }),
      '/damaged': reply(200, '%PDF-1.4 and no more'),
      '/text': reply(200, iconv.encode('Привет, <мир>', 'koi8-r'), { 'content-type': 'text/plain; charset=KOI8-R' }),
      '/meta': reply(200, iconv.encode('<meta charset="Shift_JIS"><p>東京の港</p>', 'shift_jis')),
      '/mark': reply(200, iconv.encode('<p>Grüße</p>', 'utf-16le', { addBOM: true })),
      '/unlabelled': reply(200, iconv.encode('<p>café for 3 €</p>', 'windows-1252')),
      '/mislabelled': reply(200, '<p>café</p>', { 'content-type': 'text/html; charset=iso-8859-1' }),
      '/deep': `${'<div>'.repeat(50_000)}At the bottom.`,
    });
    const pages = await readAll(site, [
      '/html',
      '/pdf',
      '/damaged',
      '/text',
      '/meta',
      '/mark',
      '/unlabelled',
      '/mislabelled',
      '/deep',
    ]);
    const [html, ...others] = Object.values(pages).map(({ text }) => text);
    expect(html).toContain('opened a second pier');
    expect(html).not.toMatch(/shop|©/);
    expect(others).toEqual([
      'Revenue rose by a fifth.',
      '',
      'Привет, <мир>',
      '東京の港',
      'Grüße',
      'café for 3 €',
      'café',
      'At the bottom.',
    ]);
    expect(pages['/damaged']).toMatchObject({ status: 'live', reason: expect.stringContaining('could not be read') });
  });

  it('is fetched once in a run, however it is cited and by whichever process', async () => {
    const site = await serveSite({ '/a': LIVE });
    const inRun = await runWith();
    const cited = ['/a', '/a#part', '/a?utm_source=x'].map((path) => site.url + path);
    expect(await inRun((session) => storedPage(session, cited[0]))).toBeNull();
    const pages = await inRun((session) => Promise.all(cited.map((url) => readPage(session, url))));
    expect(pages.map(({ url }) => url)).toEqual(cited);
    expect(await inRun((session) => storedPage(session, cited[0]))).toEqual(pages[0]);
    expect(site.requests.map(({ path }) => path)).toEqual(['/robots.txt', '/a']);
  });

  it("waits out the site's Crawl-delay", async () => {
    const site = await serveSite({ '/robots.txt': 'User-agent: *\nCrawl-delay: 0.3' });
    await readAll(site, ['/a', '/b', '/c']);
    expect(site.requests.at(-1).at - site.requests[0].at).toBeGreaterThan(600);
  });

  it('is indexed if it is blocked and the chosen provider finds that same URL', async () => {
    const site = await serveSite({ '/known': reply(403), '/other': reply(403), '/live': LIVE });
    const index = await serve(() => ({
      results: [{ url: `${site.url}/known/`, title: 'Known', text: 'An excerpt.' }],
    }));
    const look_up_with = { use: 'http', url: `${index.url}/?q={{query}}` };
    const pages = await readAll(site, ['/known', '/other', '/live', '/dead'], {
      pages: { ...LOOPBACK_PAGES, look_up_with },
    });
    expect(Object.values(pages).map(({ status }) => status)).toEqual(['indexed', 'blocked', 'live', 'dead']);
    expect(pages['/known'].text).toBe('An excerpt.');
    expect(index.requests).toHaveLength(2);
  });
});

describe('with names resolved by the test', () => {
  const resolver = (names) => async (host) => {
    if (names[host]) return [{ address: names[host], family: 4 }];
    throw Object.assign(new Error(`getaddrinfo ENOTFOUND ${host}`), { code: 'ENOTFOUND' });
  };
  const named = (site, host) => site.url.replace('127.0.0.1', host);
  const read = async (settings, names, urls) =>
    (await runWith(settings))((session) => {
      const fetcher = new PageFetcher(session, resolver(names));
      return Promise.all(urls.map((url) => fetcher.read(url)));
    });

  it('a private address is refused as written, as resolved and after a redirect', async () => {
    const inner = await serveSite({ '/a': LIVE });
    const hidden = `${named(inner, 'inner.example.com')}/a`;
    const outer = await serveSite({
      '/by-name': redirect(hidden),
      '/by-address': redirect(`${inner.url}/a`),
      '/a': LIVE,
    });
    const listed = named(outer, 'outer.example.com');
    const pages = await read(
      { pages: { allow_hosts: ['outer.example.com'] } },
      { 'inner.example.com': '127.0.0.1', 'outer.example.com': '127.0.0.1' },
      [`${listed}/a`, `${inner.url}/a`, hidden, `${listed}/by-name`, `${listed}/by-address`],
    );
    expect(pages.shift().status).toBe('live');
    for (const page of pages)
      expect(page).toMatchObject({ status: 'unknown', reason: expect.stringContaining('pages.allow_hosts') });
    expect(inner.requests).toEqual([]);
  });

  it('a name that is not found is dead only while other sites answer', async () => {
    const site = await serveSite({ '/a': LIVE });
    const urls = [`${named(site, 'invented.example.com')}/a`, `${named(site, 'news.example.com')}/a`, `${site.url}/a`];
    const statuses = async (names) => (await read({}, names, urls)).map(({ status }) => status);
    expect(await statuses({ 'news.example.com': '127.0.0.1' })).toEqual(['dead', 'live', 'live']);
    expect(await statuses({})).toEqual(['unknown', 'unknown', 'live']);
  });
});

describe('searchproof page', () => {
  it('prints a page, and sends it no key', async () => {
    const key = 'key-0123456789';
    const site = await serveSite({ '/2021/03/04/pier': LIVE });
    const providers = [
      { use: 'http', url: `${site.url}/search?q={{query}}`, headers: { authorization: '${DOCS_KEY}' } },
    ];
    const user = project({ 'searchproof.yaml': { pages: LOOPBACK_PAGES, providers } }, { DOCS_KEY: key });
    const url = `${site.url}/2021/03/04/pier`;
    expect(await user.json(['page', url.replace('//', '//me:word@')])).toMatchObject({
      status: 'live',
      final_url: url,
      title: 'Second pier',
      published: '2021-03-04',
    });
    expect((await user.json(['page', `${url}?k=${key}`])).status).toBe('unknown');
    expect(JSON.stringify(site.requests.map(({ headers, params }) => [headers, `${params}`]))).not.toMatch(
      /authorization|key-0/,
    );
  });

  it('reads a saved file, with its address if given', async () => {
    const user = project({ 'saved.html': LIVE });
    expect((await user.json(['page', 'saved.html'])).published).toBeNull();
    const { stdout } = await user.cli(['page', 'saved.html', '--url', 'https://example.com/2021/03/04/pier']);
    expect(stdout).toContain('Published: 2021-03-04 (url');
    expect(await user.cli(['page', 'absent.html'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('No such file'),
    });
  });
});
