import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { delimiter, join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { CLI, project, providerIn } from '../support/project.js';

const ROOT = join(import.meta.dirname, '../..');
const KEYS =
  'PARALLEL_API_KEY EXA_API_KEY BRAVE_API_KEY SELTZ_API_KEY PREDICTLEADS_API_KEY PREDICTLEADS_API_TOKEN OPENAI_API_KEY OPENROUTER_API_KEY';

const blocksOf = (page, language) =>
  [...readFileSync(join(ROOT, page), 'utf8').matchAll(/^```(\w+)\n(.*?)\n```/gms)].flatMap(([, kind, block]) =>
    kind === language ? block : [],
  );
const commandsOf = (page) => blocksOf(page, 'sh').flatMap((block) => block.split('\n'));

/** The scores in a page's first output. Its times and ids differ from run to run. */
const scoresIn = (text) => text.match(/\d+\.\d%/g);
function expectShown(page, output) {
  const shown = scoresIn(blocksOf(page, 'text')[0]);
  expect(scoresIn(output).slice(0, shown.length)).toEqual(shown);
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** Presses the key that `grade` gives for each item that `review` shows. */
function playGrader(child, grade) {
  let screen = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream.on('data', (text) => {
      screen += text;
      if (!/\[q\] (stop|finish)/.test(screen)) return;
      child.stdin.write(screen.includes('[q] finish') ? 'q' : grade(screen.replace(/\s+/g, ' ')));
      screen = '';
    });
  }
}

/** An empty folder after "Before you start". Only the stand-in's port differs from a reader's. */
async function newcomer() {
  const user = project({ 'bin/searchproof': `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n` });
  chmodSync(user.path('bin/searchproof'), 0o755);
  let cwd = user.folder;
  const start = (command) => {
    const env = { PATH: [user.path('bin'), process.env.PATH].join(delimiter) };
    const child = spawn('sh', ['-c', `exec ${command}`], { cwd, env });
    onTestFinished(() => child.kill());
    return child;
  };
  const type = async (command, grade) => {
    if (command.startsWith('cd ')) {
      cwd = join(cwd, command.slice(3));
      return '';
    }
    const child = start(command);
    let output = '';
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding('utf8').on('data', (text) => {
        output += text;
      });
    }
    if (command.startsWith('searchproof review')) playGrader(child, grade);
    expect((await once(child, 'close'))[0], `${command}\n${output}`).toBe(0);
    return output.replace(/\s+/g, ' ');
  };

  const [copy, serve] = commandsOf('examples/README.md');
  await type(copy);
  const port = await freePort();
  for (const name of readdirSync(user.path('examples'), { recursive: true }).filter((name) => /\.\w+$/.test(name))) {
    const file = join('examples', name);
    user.write(file, readFileSync(user.path(file), 'utf8').replaceAll(':8787', `:${port}`));
  }
  await once(start(serve).stdout, 'data');
  return { user, type };
}

/** Types the commands that a page gives for one example. Gives what each printed, and the last run's report. */
async function follow(page, example, grade) {
  const { user, type } = await newcomer();
  const printed = [];
  let inside = false;
  for (const command of commandsOf(page)) {
    if (inside && command.startsWith('cd ')) break;
    inside ||= command.endsWith(`/${example}`);
    if (inside || command.startsWith('cd ')) printed.push([command, await type(command, grade)]);
  }
  const config = `examples/${example}/searchproof.yaml`;
  const report = JSON.parse((await user.cli(['report', '-c', config, '--format', 'json'])).stdout);
  expect(report.run.complete).toBe(true);
  expect(report.warnings.map(({ code }) => code)).not.toContain('canary_failed');
  for (const { trials } of report.providers) expect(trials.error).toBe(0);
  for (const { pick } of report.verdicts) expect(pick).toBeTruthy();

  // "With real services": planned only, so nothing is sent.
  const real = `examples/${example}/real.yaml`;
  user.write(real, readFileSync(user.path(config), 'utf8').replace(/^.*stand-in.*\n/gm, ''));
  user.write(`examples/${example}/.env`, KEYS.replace(/(\w+) ?/g, '$1=not-a-real-key\n'));
  expect((await user.json(['run', '-c', real, '--dry-run'])).usd).toBeGreaterThan(0);

  return {
    user,
    type,
    report,
    outputOf: (start) => printed.find(([command]) => command.startsWith(`searchproof ${start}`))[1],
  };
}

describe('the job pages, typed as written', () => {
  it('a first afternoon ends in a pick from a person’s grades alone', async () => {
    const { report, outputOf } = await follow('docs/jobs/no-gold.md', 'first-afternoon', (screen) =>
      screen.includes('/news/') ? '3' : '1',
    );
    expect(outputOf('run')).toContain('No pick');
    expect(outputOf('report')).toContain('search log (30)');
    for (const { metrics } of report.providers) {
      expect(metrics['hit@3'].n).toBe(30);
      expect(metrics['hit@3'].value).toBeGreaterThan(0.5);
      expect(metrics['hit@3'].value).toBeLessThan(1);
    }
  });

  it('a bake-off reads the spreadsheet, and its judge agrees with the spot check', async () => {
    const grade = (screen) => (screen.includes('could not find') === screen.includes('exchange') ? 'y' : 'n');
    const { user, report, outputOf } = await follow('docs/jobs/choose.md', 'agent-bake-off', grade);
    expectShown('docs/jobs/choose.md', outputOf('run'));
    expect(outputOf('run')).toMatch(/Note: .*Estimated cost: \S+ to \S+ .*Budget: \S+ .*Verdict/);
    expect(report.run.protocol).toBe('agent');
    const settings = ['-c', 'examples/agent-bake-off/searchproof.yaml'];
    expect(providerIn(report, 'no-search').metrics.accuracy.value).toBe(0);
    expect(providerIn(report, 'exa').metrics.accuracy.value).toBeGreaterThan(0.5);
    expect((await user.cli(['report', '--full', ...settings])).stdout).toMatch(/All providers +20 +100\.0%/);
    expect(await user.cli(['run', ...settings, '--continue', report.run.id, '--dry-run'])).toMatchObject({
      code: 0,
      stderr: expect.not.stringContaining('Note:'),
    });
    expect((await user.cli(['report', '--format', 'html', ...settings])).stdout).toContain('What search adds');
    expect(outputOf('report --wrong-answer-usd')).toContain('from brave:news');
    expect(readFileSync(user.path('examples/agent-bake-off/memo.html'), 'utf8')).toContain(report.verdicts[0].pick);
  });

  it('a set with no gold answers gets cards, a verdict and a clean diff', async () => {
    const { type, report, outputOf } = await follow('docs/jobs/no-gold.md', 'no-gold', () => 'n');
    expectShown('docs/jobs/no-gold.md', outputOf('run'));
    expect(outputOf('cards build')).toContain('Plan: 36 queries.');
    expect(outputOf('review')).toContain('[not confirmed]');
    expect(report.run.headline).toBe('card_score');
    expect(providerIn(report, 'exa').metrics.card_score.n).toBeLessThan(36);
    await type('searchproof run --yes');
    expect(await type('searchproof diff --fail-on-regression')).toMatch(/^Passed/);
  });

  it('a citation audit finds the planted faults, and compares two research APIs', async () => {
    const grade = (screen) => (screen.includes('HTTP 404') ? 'x' : /Claim .*Someone Else/.test(screen) ? 'c' : 's');
    const { report, outputOf } = await follow('docs/jobs/research.md', 'citation-audit', grade);
    expectShown('docs/jobs/research.md', outputOf('citations'));
    expect(outputOf('citations')).toMatch(/URL validity 66\.7% of 3/);
    expect(outputOf('citations')).toContain('contradicted: "Quorvane acquired Pipwell Labs."');
    expect(outputOf('citations').match(/could not check:/g)).toHaveLength(3);
    expect(outputOf('report')).toMatch(/All providers \d+ 100\.0%/);
    for (const { metrics } of report.providers) {
      expect(metrics.claims_supported.value).toBeLessThan(1);
      expect(metrics.url_validity.value).toBeLessThan(1);
    }
  });

  it('a news board ranks inside its two bands, and a reader gets the same verdicts', async () => {
    const { user, report, outputOf } = await follow('docs/bundles.md', 'news-board');
    expect(report.providers.map(({ band, name }) => `${band} ${name}`)).toEqual([
      'news predictleads',
      'news seltz',
      'web brave:news',
      'web exa',
      'web parallel:turbo',
    ]);
    for (const { metrics } of report.providers) expect(metrics['ar@10'].value).toBeGreaterThan(0.5);
    for (const { band, pick } of report.verdicts) expect(providerIn(report, pick).band).toBe(band);
    expect([report.verdicts.length, report.pairs.length]).toEqual([2, 10]);
    expect(providerIn(report, 'predictleads').caveats.join()).toContain('never saw the question');
    for (const { reason } of report.verdicts) expect(outputOf('report --store')).toContain(reason);
    expect(user.filesWith('stand-in-key')).not.toContainEqual(expect.stringContaining('site/'));
  });

  it('a watch passes the gate where nothing changed', async () => {
    const { outputOf } = await follow('docs/jobs/watch.md', 'news-board');
    expect(outputOf('diff')).toMatch(/^Passed: No regression/);
    expectShown('docs/jobs/watch.md', outputOf('diff'));
  });

  it('the README shows what the demo prints', async () => {
    expectShown('README.md', (await project().cli(['demo'])).stdout);
  });

  it('copying the examples never replaces a folder', async () => {
    const user = project({ 'examples/mine.txt': 'mine' });
    expect((await user.cli(['init', '--examples'])).code).toBe(2);
    expect(readdirSync(user.path('examples'))).toEqual(['mine.txt']);
  });
});
