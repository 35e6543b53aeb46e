import { expect, it, onTestFinished } from 'vitest';
import { Review } from '../../src/features/review/desk.js';
import { run } from '../../src/index.js';
import { loadRunData } from '../../src/protocols/composed.js';
import { withStore } from '../../src/store/store.js';
import { served } from '../server/support.js';
import { describeInBrowser } from '../support/browser.js';
import { PROTOCOLS, standIn } from '../support/every-protocol.js';
import { project } from '../support/project.js';
import { numberedQueries, numberOf, results, send } from '../support/server.js';
import { scene } from './scene.js';

/** Two graders label the first items of every kind, and do not agree. */
function label(folder) {
  return withStore(folder.path('.searchproof/store.db'), { create: false }, async (store) => {
    const review = new Review(await loadRunData(store, await store.runs.find()));
    for (const { name: kind, choices } of review.rubrics().filter(({ editable }) => !editable)) {
      for (const [place, grader] of ['ann', 'bob'].entries()) {
        const items = await review.next({ grader, kind }, 5);
        const marks = items.map(({ subject }, at) => ({ subject, value: choices.at(at % (2 + place) ? -1 : 0).value }));
        await review.record({ grader, kind }, marks);
      }
    }
  });
}

/** Follows every figure's link on the page, and checks the explorer's counts against it. Gives the links. */
async function followAll(page, ask) {
  await page.waitForFunction(() => document.querySelector('a.figure') && !document.querySelector('[aria-busy=true]'));
  const links = await page.$$eval('a.figure[href*="/queries"]', (all) =>
    all.map((link) => ({
      text: link.textContent,
      title: link.title,
      url: link.getAttribute('href'),
      part: link.closest('section').id,
    })),
  );
  for (const link of links) {
    const [, said, unit] = link.title.match(/^Opens (\d+) (\w+)$/);
    const { json: list } = await ask(`/api${link.url}`);
    const found = /^quer/.test(unit) ? list.queries : /^trial/.test(unit) ? list.trials : list.counted.n;
    const where = JSON.stringify(link);
    expect(found, where).toBe(Number(said));
    const { metric, provider } = Object.fromEntries(new URL(link.url, page.url()).searchParams);
    const whole = link.text.match(/^\d+$|n = (\d+)$/);
    if (whole && !metric) expect(found, where).toBe(Number(whole[1] ?? whole[0]));
    // A score is the mean of the scores that its link lists.
    if (
      /^(accuracy|card_score|hit@10)$/.test(metric) &&
      /^[\d.]+%/.test(link.text) &&
      found > 0 &&
      list.pages === 1 &&
      link.part !== 'report-accuracy'
    ) {
      const scores = list.rows.map(({ standings }) => standings.find((it) => it.provider === provider).score);
      expect((100 * scores.reduce((a, b) => a + b)) / found, where).toBeCloseTo(Number.parseFloat(link.text), 0);
    }
  }
  return links;
}

describeInBrowser("a figure's link", (visit) => {
  it.each(PROTOCOLS)('opens what the figure counted, in a report of the %s protocol', async (protocol) => {
    const world = await standIn();
    onTestFinished(world.close);
    const files = world.files(protocol, { queries: 5 });
    files['queries.jsonl'] = files['queries.jsonl'].map((row, at) =>
      at === 4 ? { ...row, answers: undefined, unanswerable: true } : { ...row, type: at < 2 ? 'people' : 'money' },
    );
    const folder = project(files);
    await run({ config: folder.path('searchproof.yaml'), approve: () => true });
    await label(folder);
    const { url, ask } = await served(folder);
    const page = await visit(`${url}/runs/latest`);
    const links = await followAll(page, ask);
    const own = {
      retrieval: 'grades',
      lookup: 'people-answers',
      agent: 'answers',
      cards: 'levels',
      research: 'claims',
    };
    expect(links.map(({ part }) => part)).toEqual(
      expect.arrayContaining(['verdict', 'duels', 'slices', 'trials', 'cost', own[protocol]]),
    );
    if (protocol !== 'research') return;

    await page.getByRole('link', { name: 'Queries', exact: true }).click();
    await page.getByLabel('Holds').selectOption({ label: 'Pages: Dead' });
    await page.getByText('4 queries, 4 trials, 4 pages').waitFor();
  });

  it('does so with repeats, throttling, policies and earlier runs, and opens the losses of a provider that loses', async () => {
    let [throttles, broken] = [0, false];
    const folder = await scene({
      queries: numberedQueries(45, (i) =>
        i < 40
          ? { type: i < 20 ? 'news' : 'people', hard: i % 2 === 1 }
          : { type: 'news', answers: undefined, unanswerable: true },
      ),
      find(request, response) {
        const i = numberOf(request);
        if (request.path === '/zebrafind') return results(i, i % 10 !== 0 && !(broken && i < 5));
        if (i === 7 && throttles++ < 2) return send(response, 429, {}, { 'retry-after': '0' });
        return i % 8 === 1 ? send(response, 400, { error: 'no' }) : results(i, i % 4 === 0);
      },
      settings: {
        grade_results: true,
        repeats: 2,
        report_repeats: 'first',
      },
    });
    await folder.run();
    [throttles, broken] = [0, true];
    await folder.run();
    const { url, ask } = await served(folder);
    const page = await visit(`${url}/runs/latest?tasks_per_month=1000&wrong_answer_usd=1`);
    const links = await followAll(page, ask);
    expect(links.map(({ part }) => part)).toEqual(
      expect.arrayContaining(['policies', 'history', 'misses', 'pairs', 'monthly', 'latency']),
    );
    expect(links.filter((link) => link.url.includes('throttled')).map(({ text }) => text)).toEqual(['2', '0']);

    // yakfind finds every fourth answer. Of those, zebrafind misses questions 0, 4 and 20, and it finds 25 others.
    await page.getByRole('heading', { name: 'Who beats whom' }).click();
    await page.getByRole('link', { name: /^loses/ }).click();
    await page.getByText('25 queries').waitFor();
    await page.getByRole('link', { name: 'Changes' }).click();
    await page.locator('#flips').waitFor();
    expect((await followAll(page, ask)).map(({ text }) => text)).toContain('4');
  });
});
