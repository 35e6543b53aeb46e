import { expect, it } from 'vitest';
import { duelling } from '../features/compare/world.js';
import { accessibilityFaults, describeInBrowser, startApp } from '../support/browser.js';

describeInBrowser('comparisons in the app', (visit) => {
  it("leads from a pair's wins to the judge's reasons, and lets a person compare blind", async () => {
    const world = await duelling({ says: (provider, n) => `Of quality ${provider === 'alpha' ? Math.min(n, 2) : 1}.` });
    await world.run();
    const page = await visit(`${(await startApp(world)).url}/runs/latest`);
    await page.locator('summary', { hasText: 'Head to head' }).click();
    await page.locator('a[href*="comparisons%3Awin"]').click();
    await page.getByRole('link', { name: 'question 3' }).waitFor();
    expect(await page.getByRole('link', { name: /^question \d$/ }).count()).toBe(2);
    await page.getByRole('link', { name: 'question 3' }).click();
    await page.getByText('Preferred to beta.').waitFor();
    expect(await page.getByRole('region', { name: 'beta' }).textContent()).toMatch(/lost.*It is 2 against 1/);
    expect(await accessibilityFaults(page)).toEqual([]);

    await page.getByRole('link', { name: 'Grade', exact: true }).first().click();
    await page.getByLabel('Your name').fill('Ana');
    await page.keyboard.press('Enter');
    await page.locator('.exhibit').waitFor();
    expect(await page.textContent('.exhibit')).toMatch(/Output A.*Output B/);
    expect(await page.textContent('.exhibit')).not.toMatch(/alpha|beta/);
    await page.keyboard.press('t');
    await page.getByText(/Saved: tie/i).waitFor();
  });
});
