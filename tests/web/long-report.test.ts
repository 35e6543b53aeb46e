import { pathToFileURL } from 'node:url';
import { extractText } from 'unpdf';
import { expect, it } from 'vitest';
import { served } from '../server/support.js';
import { accessibilityFaults, describeInBrowser } from '../support/browser.js';
import { crowd, MARKUP } from './crowd.js';
import { scene, typedQueries } from './scene.js';

const PHONE = { viewport: { width: 360, height: 740 } };
const overflows = (page) => page.evaluate(() => document.documentElement.scrollWidth > innerWidth);
const printed = async (page, format) => extractText(new Uint8Array(await page.pdf({ format })), { mergePages: true });

describeInBrowser('a report of 24 setups with long names', (visit) => {
  it('opens on the decision, holds on a phone and on paper, and gives a memo of one sheet', async () => {
    const folder = await crowd();
    const { url } = await served(folder, { decision: folder.report.decision });
    const page = await visit(`${url}/runs/latest#method`, PHONE);
    await page.locator('#method').waitFor();
    expect(await page.locator('#pairs').isVisible()).toBe(false);
    expect(await overflows(page)).toBe(false);
    expect(await page.$eval('.leaderboard', (table) => table.offsetWidth)).toBeLessThan(360);
    const marks = await page.$$eval('#verdict tbody .provider path', (all) => all.map((it) => it.getAttribute('d')));
    expect(new Set(marks).size).toBe(24);

    // A sheet of A4 leaves 688 pixels between its margins.
    await page.setViewportSize({ width: 688, height: 1000 });
    await page.emulateMedia({ media: 'print' });
    expect(await page.$$eval('section', (all) => all.filter((it) => !it.checkVisibility()).length)).toBe(0);
    expect(await overflows(page)).toBe(false);
    await page.emulateMedia({ media: null });

    const download = page.waitForEvent('download');
    await page.locator('.tools').getByText('Download memo').click();
    await (await download).saveAs(folder.path('memo.html'));
    const memo = await visit(pathToFileURL(folder.path('memo.html')).href, { ...PHONE, offline: true });
    expect(await memo.locator('#examples tbody tr').count()).toBe(3);
    expect(await memo.textContent('#examples')).toContain(MARKUP);
    expect(await memo.locator('.planted, script').count()).toBe(0);
    expect([await overflows(memo), await accessibilityFaults(memo)]).toEqual([false, []]);
    for (const format of ['A4', 'Letter']) {
      const { totalPages, text } = await printed(memo, format);
      expect(totalPages).toBe(1);
      expect(text).toMatch(/Other bands.*no model wrote it/s);
    }
  });
});

describeInBrowser('the list of runs', (visit) => {
  it("shows each run's verdict, and a report's file opens a section at its anchor", async () => {
    const folder = await scene({ queries: typedQueries(40) });
    await folder.run();
    folder.write('queries.jsonl', typedQueries(2));
    await folder.run();
    const { url, ask } = await served(folder);
    const page = await visit(url);
    await page.getByText('settled').waitFor();
    expect(await page.locator('.picks').allTextContents()).toEqual(['No pick', 'Pick: zebrafind settledAR@10 90.0%']);

    folder.write('report.html', (await ask('/api/runs/latest/report.html')).text);
    const file = await visit(`${pathToFileURL(folder.path('report.html'))}#cost`);
    await file.locator('#cost').waitFor();
    expect(await file.locator('#method').isVisible()).toBe(false);
    expect(await file.textContent('#verdict')).not.toContain('Errors');
  });
});
