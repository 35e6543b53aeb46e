import { expect, it } from 'vitest';
import { rows, world } from '../features/cards/world.js';
import { accessibilityFaults, describeInBrowser, startApp } from '../support/browser.js';
import { project } from '../support/project.js';
import { ferryReport, LOCAL_PAGES, serveClaimJudge, serveSite } from '../support/research.js';

describeInBrowser("the other protocols' views", (visit) => {
  it("marks each claim of a report beside its evidence, and shows a person's verdict", async () => {
    const [site, llm] = [await serveSite(), await serveClaimJudge()];
    const folder = project({
      'queries.jsonl': [{ id: 'ferries', query: 'Tell me about Norvik Ferries.' }],
      'reports/ferries.md': `${ferryReport(site)}\n<b class="planted">The end</b>`,
      'searchproof.yaml': {
        queries: 'queries.jsonl',
        protocol: 'research',
        pages: LOCAL_PAGES,
        models: { judge: llm.model('judge') },
        providers: [{ name: 'saved', use: 'file', path: 'reports' }],
      },
    });
    await folder.json(['run', '--yes']);
    const page = await visit(`${(await startApp(folder)).url}/runs/latest/query?id=ferries`);
    await page.getByText('contradicted: 1').waitFor();
    expect(await accessibilityFaults(page)).toEqual([]);

    await page.getByRole('link', { name: 'Read it beside its evidence' }).click();
    const evidence = page.getByRole('region', { name: 'Evidence' });
    await page.getByRole('link', { name: /^contradicted.*40 vessels/ }).click();
    await evidence.getByText('runs 14 vessels on the strait', { exact: true }).waitFor();
    expect(await page.textContent('article')).toContain('<b class="planted">The end</b>');
    expect(await accessibilityFaults(page)).toEqual([]);
    await page.keyboard.press('j');
    await evidence.getByText('∅ not found').waitFor();

    const reading = page.url();
    await page.getByRole('link', { name: 'Grade' }).click();
    await page.getByLabel('Your name').fill('Ana');
    await page.keyboard.press('Enter');
    await page.locator('.exhibit').waitFor();
    await page.keyboard.press('p');
    await page.getByText('Saved: partly supported').waitFor();
    await page.goto(reading);
    await page.getByText('partly supported: 1').waitFor();
  });

  it('shows a card with the levels given against it, and lets a person correct it', async () => {
    const { user } = await world({
      queries: rows(1),
      levels: (name) => (name === 'zebrafind' ? 'Complete' : 'Related'),
    });
    await user.json(['run', '--yes']);
    const { url } = await startApp(user);
    const page = await visit(`${url}/runs/latest/query?id=q0`);
    await page.locator('.card').getByText('The secret intent.').waitFor();
    expect(await page.getByRole('region', { name: 'yakseek' }).textContent()).toContain('Judge: related');
    expect(await accessibilityFaults(page)).toEqual([]);

    await page.goto(`${url}/runs/latest/review?kind=cards`);
    await page.getByLabel('Your name').fill('Ana');
    await page.keyboard.press('Enter');
    const editor = page.getByRole('textbox', { name: 'Card' });
    await editor.fill((await editor.inputValue()).replace('a namesake', 'another year'));
    expect(await accessibilityFaults(page)).toEqual([]);
    await page.keyboard.press('Escape');
    await page.keyboard.press('y');
    await page.getByText('Saved: verified').waitFor();
    await page.goto(`${url}/runs/latest/query?id=q0`);
    await page.getByText('A reviewer has corrected the card').first().waitFor();
  });
});
