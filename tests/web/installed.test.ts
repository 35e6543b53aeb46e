import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { describeInBrowser } from '../support/browser.js';
import { project } from '../support/project.js';

const ROOT = join(import.meta.dirname, '../..');

describeInBrowser('the package', (visit) => {
  it('serves the app from only the files that it ships and the dependencies that it declares', async () => {
    const folder = project();
    const { files, dependencies } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
    const home = folder.path('node_modules/searchproof');
    const filter = (path) => !path.includes('.searchproof');
    for (const name of ['package.json', ...files.filter((pattern) => !pattern.startsWith('!'))])
      cpSync(join(ROOT, name), join(home, name), { recursive: true, filter });
    for (const name of Object.keys(dependencies)) {
      mkdirSync(dirname(folder.path(`node_modules/${name}`)), { recursive: true });
      symlinkSync(join(ROOT, 'node_modules', name), folder.path(`node_modules/${name}`));
    }
    const [cli, options] = [join(home, 'dist/cli.js'), { cwd: folder.folder, env: {}, stdio: 'pipe' }];
    execFileSync(process.execPath, [cli, 'demo'], options);
    const server = spawn(process.execPath, [cli, 'serve', '--port', '0'], options);
    onTestFinished(() => server.kill());

    const page = await visit(`${String((await once(server.stdout, 'data'))[0]).trim()}/runs/latest`);
    await page.getByText(/^Choose /).waitFor();
    const saving = page.waitForEvent('download');
    await page.getByRole('link', { name: 'Download report' }).click();
    expect(readFileSync(await (await saving).path(), 'utf8')).toContain('class="leaderboard"');
  });
});
