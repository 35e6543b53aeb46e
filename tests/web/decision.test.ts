import { expect, it } from 'vitest';
import { accessibilityFaults, describeInBrowser, startApp } from '../support/browser.js';
import { scene } from './scene.js';

describeInBrowser('the decision fields', (visit) => {
  it('start from the settings, move the verdict as one types, and outlast a bad value', async () => {
    const folder = await scene({ settings: { decision: { tasks_per_month: 1_000_000 } } });
    const { run } = await folder.run();
    const page = await visit(`${(await startApp(folder)).url}/runs/${run.id}`, { expectedErrors: /status of 400/ });
    await page.getByRole('heading', { name: 'zebrafind comes out ahead' }).waitFor();
    expect(await page.textContent('#monthly')).toContain('$5,000');

    const worth = page.getByLabel('A wrong answer costs');
    await worth.pressSequentially('0');
    await page.getByRole('alert').getByText('wrong_answer_usd').waitFor();
    await page.keyboard.type('.001');
    await page.getByText(/^Choose yakfind/).waitFor();
    await page.getByLabel('You use today').selectOption('zebrafind');
    await page.getByText(/^Switch from zebrafind to yakfind/).waitFor();
    expect(await accessibilityFaults(page)).toEqual([]);

    await page.reload();
    await page.getByText(/^Switch from zebrafind to yakfind/).waitFor();
    expect(await worth.inputValue()).toBe('0.001');
  });
});
