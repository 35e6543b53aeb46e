import { pathToFileURL } from 'node:url';
import { expect, it } from 'vitest';
import { accessibilityFaults, describeInBrowser, startApp } from '../support/browser.js';
import { serveModel } from '../support/model.js';
import { numberOf, results, send } from '../support/server.js';
import { KEY, scene, typedQueries } from './scene.js';

const MARKUP = '<b class="planted">bold</b><img src=x onerror=alert(1)></script>';
const PHONE = { viewport: { width: 375, height: 700 }, colorScheme: 'dark' };
const overflows = (page) => page.evaluate(() => document.documentElement.scrollWidth > innerWidth);

describeInBrowser('exploring a run', (visit) => {
  it('leads from the verdict to a raw exchange, with a URL for each step', async () => {
    const folder = await scene({ settings: { grade_results: true } });
    await folder.run();
    const page = await visit((await startApp(folder)).url);
    await page.getByRole('link', { name: /UTC$/ }).click();
    await page.getByRole('heading', { name: 'zebrafind comes out ahead' }).waitFor();
    expect(await page.locator('svg.chart').count()).toBe(3);
    expect(await accessibilityFaults(page)).toEqual([]);

    await page.getByRole('heading', { name: 'Who beats whom' }).click();
    await page.getByRole('link', { name: /^wins/ }).click();
    await page.getByText('31 queries').waitFor();
    await page.keyboard.press('/');
    await page.keyboard.type('answer17');
    await page.getByText('1 query, 2 trials').waitFor();
    await page.reload();
    await page.getByText('1 query, 2 trials').waitFor();
    expect(await page.getByRole('searchbox').inputValue()).toBe('answer17');
    expect(await accessibilityFaults(page)).toEqual([]);

    await page.getByRole('link', { name: 'question 17' }).click();
    const [right, wrong] = ['zebrafind', 'yakfind'].map((name) => page.getByRole('region', { name }));
    expect(await right.locator('mark').textContent()).toBe('It is answer17.');
    expect(await wrong.locator('mark').count()).toBe(0);
    expect(await wrong.textContent()).toContain('Right page, no fact');
    expect(await accessibilityFaults(page)).toEqual([]);

    await wrong.getByRole('link', { name: 'Raw exchange' }).click();
    await page.getByText('"text": "Still nothing."').waitFor();
    expect(await page.textContent('main')).toContain('/yakfind?q=question');
    expect(await page.textContent('main')).not.toContain(KEY);
    expect(await accessibilityFaults(page)).toEqual([]);
    await page.goBack();
    await page.getByRole('heading', { name: 'question 17' }).waitFor();
  });

  it("keeps markup as text in an agent's run and in its report, on a dark phone", async () => {
    const llm = await serveModel(({ tools, toolResults }) => {
      const calls = [{ name: 'search', input: { objective: `question 0 ${MARKUP}` } }];
      return tools && toolResults.length === 0 ? { calls } : `Answer ${MARKUP}`;
    });
    const hits = [
      { url: 'javascript:alert(1)', title: `Title ${MARKUP}`, text: `Text answer0 ${MARKUP}` },
      { url: `https://one.example/">${MARKUP}${'x'.repeat(200)}`, title: 'Long', text: 'y'.repeat(2000) },
    ];
    const folder = await scene({
      queries: [{ id: 'q0', query: `question 0 ${MARKUP}`, answers: ['answer0'], type: MARKUP }],
      find: ({ path }, response) => (path === '/yakfind' ? send(response, 500, { error: MARKUP }) : { results: hits }),
      settings: { protocol: 'agent', models: { answer: llm.model('writer') } },
    });
    await folder.run();
    await folder.cli(['report', '-o', 'report.html']);
    const { url } = await startApp(folder);
    const sound = async (page) => {
      await page.getByText(MARKUP).filter({ visible: true }).first().waitFor();
      expect(await page.locator('.planted, img[src=x], a[href^=javascript]').count()).toBe(0);
      expect([await overflows(page), await accessibilityFaults(page)]).toEqual([false, []]);
    };

    await sound(await visit(`${pathToFileURL(folder.path('report.html'))}#trials`, { ...PHONE, offline: true }));
    const page = await visit(`${url}/runs/latest/queries`, PHONE);
    await sound(page);
    await page.goto(`${url}/runs/latest/query?id=q0`);
    const column = page.getByRole('region', { name: 'zebrafind' });
    await column.getByText('Transcript: 1 search').click();
    for (const words of [
      `Answer ${MARKUP}`,
      `Title ${MARKUP}`,
      `Text answer0 ${MARKUP}`,
      'Judge: incorrect',
      'Asks for',
    ])
      expect(await column.innerText()).toContain(words);
    await sound(page);
  });

  it('explains an empty store, then follows a run as it goes', async () => {
    let release = () => {};
    const held = new Promise((resolve) => {
      release = resolve;
    });
    const folder = await scene({
      queries: typedQueries(4),
      find: async (request) => {
        if (numberOf(request) === 3) await held;
        return results(numberOf(request));
      },
      settings: { timeout_seconds: 110 },
    });
    const page = await visit((await startApp(folder)).url);
    await page.getByText('searchproof demo').waitFor();
    const running = folder.run();
    await page.getByRole('link', { name: /UTC$/ }).click();
    await page.getByText('3 / 4').nth(1).waitFor();
    expect(await page.textContent('#verdict')).toContain('Provisional');
    expect(await accessibilityFaults(page)).toEqual([]);
    release();
    await running;
    await page.getByRole('region', { name: 'Progress' }).waitFor({ state: 'detached' });
    await expect.poll(() => page.textContent('#verdict'), { timeout: 60_000 }).not.toContain('Provisional');
  });

  it('draws the trend of a series, and leads from a regression to a query that flipped', async () => {
    let broken = false;
    const folder = await scene({
      queries: typedQueries(40),
      find: (request) => results(numberOf(request), !(broken && request.path === '/yakfind' && numberOf(request) < 20)),
    });
    await folder.run();
    const page = await visit(`${(await startApp(folder)).url}/runs/latest/changes`);
    await page.getByText('No other run to compare with').waitFor();
    broken = true;
    await folder.run();
    await page.getByRole('link', { name: 'Open the newer run' }).click();
    await page.getByRole('link', { name: 'Report' }).click();
    await page.getByRole('heading', { name: /over time$/ }).click();
    await page.locator('#history svg.chart').waitFor();
    expect(await page.locator('.part').last().getAttribute('id')).toBe('trust');
    expect(await accessibilityFaults(page)).toEqual([]);

    await page.getByRole('link', { name: 'Changes' }).click();
    await page.getByText(/Regression. yakfind/).waitFor();
    expect(await page.locator('#flips tbody tr').count()).toBe(20);
    expect(await accessibilityFaults(page)).toEqual([]);
    await page.getByRole('link', { name: 'wrong' }).first().click();
    await page.getByRole('region', { name: 'yakfind' }).getByText('Still nothing.').waitFor();
  });

  it('asks for the token of a shared server once', async () => {
    const token = 'a-token-of-enough-length';
    const app = await startApp(await scene(), [], { env: { SEARCHPROOF_TOKEN: token } });
    const page = await visit(app.url, { expectedErrors: /401/ });
    await page.getByLabel('Token').fill('wrong');
    await page.keyboard.press('Enter');
    await page.getByText('That is not the token.').waitFor();
    await page.getByLabel('Token').fill(token);
    await page.keyboard.press('Enter');
    await page.getByText('No runs yet').waitFor();
    await page.reload();
    await page.getByText('No runs yet').waitFor();
    expect(app.output.stderr).toContain('"route":"/api/session"');
    expect(app.output.stderr).not.toContain(token);
  });
});
