import { parseHTML } from 'linkedom';
import { describe, expect, it, onTestFinished } from 'vitest';
import { decisionSchema } from '../../src/config/decision.js';
import { run } from '../../src/index.js';
import { loadNamed, reportOn } from '../../src/protocols/composed.js';
import { renderReport } from '../../src/protocols/render.js';
import { paletteFor } from '../../src/render/html/provider.js';
import { abridger } from '../../src/render/names.js';
import { withStore } from '../../src/store/store.js';
import { standIn } from '../support/every-protocol.js';
import { project } from '../support/project.js';
import { httpProvider, numberOf, results, send, serve } from '../support/server.js';
import { scene, typedQueries } from '../web/scene.js';

/** Gives a function that reads the texts of the memo's elements. */
async function memoOf(folder, decision = {}) {
  const html = await withStore(folder.path('.searchproof/store.db'), { create: false }, async (store) => {
    const data = await loadNamed(store);
    return renderReport(await reportOn(data, [], decisionSchema.parse(decision)), 'memo', undefined, data);
  });
  const { document } = parseHTML(html);
  expect(document.body.innerHTML).not.toMatch(/NaN|undefined|Infinity|null/);
  return (selector) => [...document.querySelectorAll(selector)].map((it) => it.textContent).join(' | ');
}

describe('the memo', () => {
  it('gives the pick, its cost, the change from today, and examples that include a loss', async () => {
    const folder = await scene();
    await folder.run();
    const memo = await memoOf(folder, { tasks_per_month: 200_000, current: 'yakfind' });
    expect(memo('h1')).toBe('Switch to zebrafind');
    expect(memo('#cost p')).toContain('about $1,000 a month at 200,000 tasks');
    // One of yakfind's 60 calls failed and cost nothing, so its month comes to $786.67.
    expect(memo('#change p')).toMatch(/rises by 41\.7 points.*you pay \$213\.33 a month more/);
    expect(memo('#examples b')).toBe('Found. | Missed. | Found. | Missed. | Missed. | Found.');
    const [i] = memo('#examples tbody th').match(/\d+/);
    expect(memo('#examples td')).toContain(`Found. Result 2: It is answer${i}.`);
    expect(memo('#untested p')).toMatch(/answers written from these results, other days.*judge/);

    const plain = await memoOf(folder);
    expect([plain('h1'), plain('#change')]).toEqual(['Choose zebrafind', '']);
    expect(plain('#sure p')).toMatch(/^This is settled.*zebrafind scored 41\.7 points above yakfind/);
    expect(plain('#cost p')).toContain('$5.00 for 1,000 tasks');

    const written = await folder.cli(['report', '--format', 'memo']);
    expect(written.stdout).toMatch(/^<!doctype html>.*<title>searchproof memo .*id="examples"/s);
  });

  it("has the vendors' terms and the user's notes, and says that a price is unknown", async () => {
    const server = await serve((request) =>
      request.json ? { results: [], requestId: 'a' } : results(numberOf(request)),
    );
    const providers = [
      httpProvider('ours', server, { notes: { retention: '30 days' } }),
      { use: 'exa', base_url: server.url, api_key: 'a-key-of-some-length', rate_per_second: 1000 },
    ];
    const folder = await scene({ queries: typedQueries(30), settings: { providers } });
    await folder.run();
    const memo = await memoOf(folder, { tasks_per_month: 1000 });
    expect(memo('#cost p')).toContain('The cost of ours is unknown');
    expect(memo('#terms p')).toMatch(/^ours: retention: 30 days\. \| exa: Its terms forbid copying/);
    expect(memo('footer')).toContain('not legal advice');
  });

  it.each([
    ['every call failed', { find: (_, response) => send(response, 400, {}) }, 'No provider can be recommended yet'],
    ['there is no rival', { names: ['zebrafind'] }, 'Only zebrafind was tested'],
    ['the two never differ', { find: (request) => results(numberOf(request)) }, 'yakfind is the pick so far'],
  ])('has no examples when %s', async (_, options, title) => {
    const folder = await scene({ queries: typedQueries(30), ...options });
    await folder.run();
    const memo = await memoOf(folder);
    expect([memo('h1'), memo('#examples')]).toEqual([title, '']);
  });

  it.each([
    ['lookup', /Right\. It is .*Wrong\. I could not find/],
    ['cards', /Score 100\.0%\. It is .*Score 0\.0%\. I could not find/],
    ['research', /Score [\d.]+%\. \S+/],
  ])('quotes the answers of the %s protocol', async (protocol, quoted) => {
    const world = await standIn();
    onTestFinished(world.close);
    const folder = project(world.files(protocol, { queries: 30 }));
    await run({ config: folder.path('searchproof.yaml'), approve: () => true });
    const memo = await memoOf(folder);
    expect(memo('#examples td')).toMatch(quoted);
    expect(memo('figcaption')).toMatch(/^The score is /);
  });
});

describe('many long names', () => {
  it('stay apart when they are cut, and a long list of them is counted', () => {
    const setups = [5, 10].map((n) => `vendor:deep/answer_model=a-long-name/results=${n}/tools=search`);
    expect(setups.map(abridger(setups))).toEqual(['vendor…/results=5…', 'vendor…/results=10…']);
    const alike = [0, 1].map((at) => `${'a.'.repeat(20)}(${at})${'z'.repeat(40)}`);
    expect(alike.map(abridger(alike))).toEqual(alike);
    expect(abridger([...'abcde'])('as are a, b, c, d and e, and so on')).toBe('as are a, b and 3 others, and so on');
  });

  it('get looks of their own in a store that has seen very many', () => {
    const store = Array.from({ length: 200 }, (_, at) => `p${at}`);
    expect(paletteFor(['p0', 'p9'], store)).toBe(store);
    expect(paletteFor(['p0', 'p140'], store).slice(0, 2)).toEqual(['p0', 'p140']);
  });
});
