import { expect, it } from 'vitest';
import { accessibilityFaults, describeInBrowser, startApp } from '../support/browser.js';
import { providerIn } from '../support/project.js';
import { scene, typedQueries } from './scene.js';

/** One query and one passage, whose answer is in words that the rules do not know. */
async function gradedScene() {
  const hit = { url: 'https://one.example/0', title: 'A page', text: 'It is the zeroth answer.' };
  const folder = await scene({
    queries: typedQueries(1),
    find: ({ path }) => ({ results: path === '/zebrafind' ? [hit] : [] }),
    settings: { grade_results: true },
  });
  await folder.run();
  return { ...folder, url: (await startApp(folder)).url };
}

describeInBrowser('grading blind', (visit) => {
  async function sitDown(url, name, received = []) {
    const page = await visit(`${url}/runs/latest/review`);
    await page.getByLabel('Your name').waitFor();
    // The page keeps asking for its run's state, so a reply may be cut off by a reload or by the test's end.
    page.on(
      'response',
      (response) => response.url().includes('/api/') && received.push(response.text().catch(() => '{}')),
    );
    await page.reload();
    await page.getByLabel('Your name').fill(name);
    await page.keyboard.press('Enter');
    await page.getByText('It is the zeroth answer.').waitFor();
    return page;
  }
  async function press(page, key, outcome) {
    await page.keyboard.press(key);
    await page.getByText(outcome).waitFor();
  }

  it('lets two graders settle a disagreement by keyboard, and the report changes', async () => {
    const folder = await gradedScene();
    const report = await visit(`${folder.url}/runs/latest`);
    const score = async () => {
      await report.reload();
      return report.locator('.leaderboard tr', { hasText: 'zebrafind' }).locator('.lead').textContent();
    };
    expect(await score()).toMatch(/^0\.0%/);

    const received = [];
    const ana = await sitDown(folder.url, 'Ana', received);
    expect(await accessibilityFaults(ana)).toEqual([]);
    await press(ana, '2', 'Nothing is left');
    await press(ana, 'u', 'It is the zeroth answer.');
    await ana.keyboard.press('o');
    await press(ana, '1', 'Saved: 1');
    const ben = await sitDown(folder.url, 'Ben', received);
    await press(ben, '3', 'Saved: 3');
    expect(await score()).toMatch(/^0\.0%/);

    await ben.getByRole('link', { name: 'Disagreements 1' }).click();
    await ben.getByText('ana: 1, source acceptable').waitFor();
    expect(await accessibilityFaults(ben)).toEqual([]);
    await press(ben, '3', 'No disagreement is open');
    expect(await score()).toMatch(/^100\.0%/);
    expect(providerIn(await folder.json(['report']), 'zebrafind').metrics['hit@10'].value).toBe(1);

    const sent = await Promise.all(received);
    expect(sent.join()).not.toMatch(/zebrafind|yakfind|"(label|grade|votes|score|by)"/);
    const items = sent.flatMap((text) => JSON.parse(text).item ?? []);
    expect(new Set(items.flatMap(Object.keys))).toEqual(new Set(['subject', 'fields', 'grades']));
  });

  it('adds a page found by hand to the pool, and takes no typed letter for a grade', async () => {
    const folder = await gradedScene();
    const page = await sitDown(folder.url, 'Ana');
    await page.keyboard.press('+');
    await page.keyboard.type('https://two.example/3');
    await press(page, 'Enter', 'Saved https://two.example/3');
    expect(await page.textContent('.tally')).toContain('0 of');
    await press(page, '3', 'Saved: 3');
    await page.getByRole('link', { name: 'See the report' }).click();
    await page.locator('#verdict').waitFor();
    const { report } = await (await fetch(`${folder.url}/api/runs/latest/report`)).json();
    expect(providerIn(report, 'zebrafind').metrics['recall@10'].value).toBe(0.5);
  });
});
