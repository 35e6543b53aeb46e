import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { describeWith } from './needs.js';
import { until } from './project.js';

const CHROMIUM = (process.env.PATH ?? '')
  .split(delimiter)
  .flatMap((folder) => ['chromium', 'chromium-browser'].map((name) => join(folder, name)))
  .find(existsSync);
const AXE = createRequire(import.meta.url).resolve('axe-core/axe.min.js');
const FLAGS = ['--disable-gpu', '--disable-quic', '--disable-background-networking', '--disable-component-update'];

/** Starts `serve` in a project, and gives its URL. It ends with the test. */
export async function startApp(folder, args = [], options = {}) {
  const app = folder.start(['serve', '--port', '0', ...args], options);
  await until(() => app.output.stdout.includes('\n') || app.child.exitCode !== null);
  expect(app.child.exitCode, app.output.stderr).toBeNull();
  return { ...app, url: app.output.stdout.trim() };
}

/** The serious and critical findings of axe-core on the page as it stands. */
export async function accessibilityFaults(page) {
  await page.waitForFunction(() => !document.querySelector('[aria-busy=true]'));
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(readFileSync(AXE, 'utf8'));
  const { violations } = await page.evaluate(() => window.axe.run({ preload: false, resultTypes: ['violations'] }));
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
}

/**
 * A suite with a real Chromium. `body` gets `visit(url, options)`, which opens a page as a new visitor. A test fails
 * if that page logs an error, opens a dialog or asks for anything outside its own origin.
 */
export function describeInBrowser(name, body) {
  describeWith('Chromium on PATH', CHROMIUM, name, () => {
    let browser = null;
    beforeAll(async () => {
      browser = await chromium.launch({ executablePath: CHROMIUM, args: FLAGS });
    });
    afterAll(() => browser?.close());

    body(async (url, { expectedErrors = /^$/, ...options } = {}) => {
      const context = await browser.newContext(options);
      context.setDefaultTimeout(60_000);
      const page = await context.newPage();
      const faults = [];
      const own = url.startsWith('file:') ? url.split('#')[0] : `${new URL(url).origin}/`;
      page.on('console', (line) => line.type() === 'error' && faults.push(line.text()));
      page.on('pageerror', (error) => faults.push(error.message));
      page.on('dialog', (dialog) => faults.push(`dialog: ${dialog.message()}`) && dialog.dismiss());
      page.on('request', (asked) => asked.url().startsWith(own) || faults.push(`request: ${asked.url()}`));
      onTestFinished(async () => {
        await context.close();
        expect(faults.filter((fault) => !expectedErrors.test(fault))).toEqual([]);
      });
      await page.goto(url);
      return page;
    });
  });
}
