import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { served } from '../server/support.js';
import { accessibilityFaults, describeInBrowser } from '../support/browser.js';
import { numberOf, results, send } from '../support/server.js';
import { scene, typedQueries } from './scene.js';

const firstScreen = async (page, words) => {
  const found = page.getByText(words).first();
  await found.waitFor();
  expect((await found.boundingBox()).y).toBeLessThan(400);
};

describeInBrowser('what a page says of its run', (visit) => {
  it('says at once that a killed run has stopped, in the list too', async () => {
    const seen = new Set();
    const folder = await scene({
      queries: typedQueries(4),
      // Whichever query comes last is never answered.
      find: (request) =>
        seen.add(numberOf(request)).size === 4 && numberOf(request) === [...seen][3]
          ? new Promise(() => {})
          : results(numberOf(request)),
      settings: { timeout_seconds: 110 },
    });
    const running = folder.start(['run', '--yes']);
    const page = await visit((await served(folder)).url);
    await page.getByText('under way').waitFor();
    await page.getByRole('link', { name: /UTC$/ }).click();
    await page.getByText('3 / 4').nth(1).waitFor();
    running.child.kill('SIGKILL');
    await page.getByText('Stopped', { exact: true }).waitFor({ timeout: 20_000 });
    await firstScreen(page, /Its process ended.*Run the same command/);
    await page.goBack();
    await page.locator('.runs').getByText('Its process ended').waitFor();
    expect(await page.textContent('.status')).toBe('stopped2 trials pending');
  });

  it('opens with a refused key and a provider that only fails, and draws the failures apart', async () => {
    const folder = await scene({
      queries: typedQueries(4),
      names: ['zebrafind', 'yakfind', 'gnufind'],
      find: (request, response) =>
        request.path === '/zebrafind'
          ? results(numberOf(request))
          : send(response, request.path === '/yakfind' ? 401 : 500, { error: 'no' }),
    });
    await folder.run();
    const page = await visit((await served(folder)).url);
    for (const next of [/UTC$/, 'Runs']) {
      await firstScreen(page, /yakfind refused the key/);
      await firstScreen(page, /gnufind failed in 4 of 4 trials.*--retry-errors/);
      if (next === 'Runs') {
        const green = (name) => page.getByLabel(`Trials of ${name} that did not fail`).getAttribute('value');
        expect([await green('zebrafind'), Number(await green('gnufind'))]).toEqual(['4', 0]);
        expect(await accessibilityFaults(page)).toEqual([]);
      }
      await page.getByRole('link', { name: next }).click();
    }
  });

  it('stays with its run when another lands, takes grades for it, and updates Changes by itself', async () => {
    let day = 'Monday';
    const folder = await scene({
      queries: typedQueries(1),
      find: () => ({ results: [{ url: 'https://one.example/', title: 'A page', text: `Written on ${day}.` }] }),
      settings: { grade_results: true },
    });
    const { run: first } = await folder.run();
    const { url } = await served(folder);
    const changes = await visit(`${url}/runs/latest/changes`);
    await changes.getByText('No other run to compare with').waitFor();
    const page = await visit(`${url}/runs/latest/review`);
    await page.getByLabel('Your name').fill('Ana');
    await page.keyboard.press('Enter');
    await page.getByText('Written on Monday.').waitFor();

    day = 'Friday';
    await folder.run();
    await changes.getByLabel('Compared with').waitFor();
    await page.getByText('A newer run began').waitFor();
    expect(page.url()).toBe(`${url}/runs/${first.id}/review`);
    await page.keyboard.press('2');
    await page.getByText('Saved: 2').waitFor();
    await page.getByRole('link', { name: 'Open the newer run' }).click();
    await page.getByText('Written on Friday.').waitFor();
  });

  it('comes back to the same place in the report, and to the same filter', async () => {
    const folder = await scene({ queries: typedQueries(12) });
    await folder.run();
    const page = await visit(`${(await served(folder)).url}/runs/latest`);
    await page.getByRole('heading', { name: 'Trials' }).click();
    const errors = page.locator('#trials tr', { hasText: 'yakfind' }).getByRole('link', { name: '1', exact: true });
    await errors.scrollIntoViewIfNeeded();
    const place = await page.evaluate(() => scrollY);
    expect(place).toBeGreaterThan(500);
    await errors.click();
    await page.getByText('1 query, 1 trial').waitFor();
    const filtered = page.url();
    await page.goBack();
    await page.waitForFunction((y) => document.querySelector('#trials') && scrollY === y, place);

    await page.goForward();
    await page.getByRole('link', { name: 'question 4' }).click();
    await page.getByRole('link', { name: 'Raw exchange' }).first().click();
    await page.getByRole('link', { name: '← Query q4' }).click();
    await page.getByRole('link', { name: '← Queries' }).click();
    expect(page.url()).toBe(filtered);
  });

  it('says why a download failed, and asks for a token that has changed', async () => {
    const token = 'a-token-of-enough-length';
    const folder = await scene({ queries: typedQueries(2) });
    await folder.run();
    const page = await visit(`${(await served(folder, { token })).url}/runs/latest`, { expectedErrors: /401|500/ });
    const signIn = async () => {
      await page.getByLabel('Token').fill(token);
      await page.keyboard.press('Enter');
    };
    const link = page.getByRole('link', { name: 'Download report' });
    await signIn();
    await page.route('**/report.html', (route) => route.fulfill({ status: 500, json: { error: 'No room.' } }), {
      times: 1,
    });
    await link.click();
    await page.getByText('Nothing was downloaded. No room.').waitFor();

    // The page's own polling is held back, so that it is the download that meets the refusal.
    await page.route('**/state', () => {});
    await page.context().clearCookies();
    await link.click();
    await page.getByText('your last download or grade did not go through').waitFor();
    await page.unrouteAll();
    await signIn();
    const [download] = await Promise.all([page.waitForEvent('download'), link.click()]);
    expect(download.suggestedFilename()).toMatch(/^searchproof-.+\.html$/);
    expect(readFileSync(await download.path(), 'utf8')).toContain('zebrafind');
  });
});
