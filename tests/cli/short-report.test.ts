import { execFile } from 'node:child_process';
import { mkdirSync, symlinkSync } from 'node:fs';
import { promisify } from 'node:util';
import { describe, expect, it } from 'vitest';
import { briefText } from '../../src/render/brief/brief.js';
import { bench } from '../support/model-run.js';
import { CLI, project } from '../support/project.js';
import { numberedQueries, numberOf, results } from '../support/server.js';

function expectOneScreen(text) {
  const lines = text.trimEnd().split('\n');
  expect(lines.length).toBeLessThanOrEqual(30);
  expect(lines.filter((line) => line.length > 100)).toEqual([]);
}

describe('the short report', () => {
  it('shows the demo as a decision on one screen, and ends with the command that opens the app', async () => {
    const user = project();
    mkdirSync(user.path('node_modules/.bin'), { recursive: true });
    symlinkSync(CLI, user.path('node_modules/.bin/searchproof'));
    const { code, stdout, stderr } = await user.cli(['demo']);
    expect([code, stderr]).toEqual([0, '']);
    expectOneScreen(stdout);
    expect(stdout).toMatch(/^This is a demo\..* made up\./);
    expect(stdout.match(/^made-up-\w+(?= +█)/gm)).toEqual(
      ['premium', 'standard', 'quick', 'bargain'].map((name) => `made-up-${name}`),
    );
    expect(stdout.replace(/\s+/g, ' ')).toMatch(/Choose made-up-standard.*settled.*\$20,000 a month less/);
    expect(stdout).not.toMatch(/Failed|unknown|McNemar|AR@/);
    expect(stdout.trimEnd().split('\n').at(-1)).toBe('  npx searchproof serve --demo');
  });

  it('prints a next command that works as it stands, and keeps to one screen however much there is to say', async () => {
    const providers = ['alpha', 'beta', 'gamma', 'delta'];
    const find = (request) =>
      results(numberOf(request), (numberOf(request) + providers.indexOf(request.path.slice(1))) % 4 > 0);
    const folder = await bench({
      queries: numberedQueries(60),
      providers,
      find,
      models: {},
      settings: () => ({ models: undefined }),
    });
    const { stdout } = await folder.cli(['run', '--yes', '--limit', '20', '--store', 'my store.db']);
    const command = stdout.match(/new calls:\n((?:.*\\\n)*.*)/)[1];
    const again = await promisify(execFile)('sh', ['-c', `${command} --yes --json`], { cwd: folder.folder });
    const report = JSON.parse(again.stdout);
    expect(report.method.query_set.asked).toBe(30);

    const warnings = Array.from({ length: 20 }, (_, at) => ({
      code: 'ungraded',
      message: `Warning ${at}${' and so on'.repeat(40)}.`,
    }));
    const verdicts = report.verdicts.map((verdict) => ({ ...verdict, reason: verdict.reason.repeat(4) }));
    const crowded = briefText({ ...report, warnings, verdicts }, { width: 120, colour: false }, { lead: [] });
    expectOneScreen(crowded);
    expect(crowded).toMatch(/Warning 0.*--full shows \d+ more warnings.*Verdict\nChoose/s);
  });
});
