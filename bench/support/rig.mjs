import { execFile, fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

const here = (name) => fileURLToPath(new URL(name, import.meta.url));
export const CLI = here('../../dist/cli.js');

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** A machine's pace drifts, so each of our figures is set against the one taken just before it. */
export async function pairedRounds(rounds, measurePair) {
  const pairs = [];
  for (let round = 0; round < rounds; round++) pairs.push(await measurePair());
  const middle = (pick) => median(pairs.map(pick));
  return {
    ratio: middle(({ base, ours }) => ours / base),
    against: (unit, digits = 1) =>
      `${middle(({ ours }) => ours).toFixed(digits)} against ${middle(({ base }) => base).toFixed(digits)} ${unit}, medians of ${rounds}.`,
  };
}

export function verdict(what, ratio, target, detail) {
  const met = target.most === undefined ? ratio >= target.least : ratio <= target.most;
  const bound = target.most === undefined ? `at least ${target.least}` : `at most ${target.most}`;
  console.log(`  ${what}: ${ratio.toFixed(3)} (${bound}: ${met ? 'met' : 'MISSED'}). ${detail}`);
}

/** Gives `measure` a scratch folder and a stand-in server, and removes both afterwards. */
export async function withRig(measure) {
  const folder = mkdtempSync(join(tmpdir(), 'searchproof-bench-'));
  const server = fork(here('stand-in.mjs'));
  const [port] = await once(server, 'message');
  const url = (delay, name) => `http://127.0.0.1:${port}/${delay}/${name}`;
  const env = { PATH: process.env.PATH };
  const node = async (...args) => {
    const start = performance.now();
    const { stdout, stderr } = await promisify(execFile)(process.execPath, args, {
      cwd: folder,
      env,
      maxBuffer: 2 ** 28,
    });
    return { ms: performance.now() - start, stdout, peakMb: Number(stderr.match(/peak_kb=(\d+)/)?.[1]) / 1024 };
  };
  try {
    await measure({
      folder,
      env,
      url,
      node,
      cli: (...args) => node(CLI, ...args),
      cliWithPeak: (...args) => node('--import', here('peak.mjs'), CLI, ...args),
      bare: (concurrency, urls) => node(here('bare.mjs'), 'q.jsonl', String(concurrency), ...urls),
      model: (delay, name, concurrency) => ({
        use: 'openai-compatible',
        model: name,
        base_url: url(delay, 'v1'),
        concurrency,
      }),
      /** Writes n queries and the settings, with an empty store. */
      setUp(n, urls, settings = {}) {
        const rows = Array.from({ length: n }, (_, i) => ({
          id: `q${i}`,
          query: `question ${i}`,
          answers: [`answer${i}`],
          type: `type${i % 5}`,
          hard: i % 10 === 0,
        }));
        const providers = urls.map((address, index) => ({
          name: `p${index}`,
          use: 'http',
          url: `${address}?q={{query}}`,
        }));
        rmSync(join(folder, '.searchproof'), { recursive: true, force: true });
        writeFileSync(join(folder, 'q.jsonl'), rows.map((row) => `${JSON.stringify(row)}\n`).join(''));
        writeFileSync(join(folder, 'searchproof.yaml'), JSON.stringify({ queries: 'q.jsonl', providers, ...settings }));
      },
    });
  } finally {
    server.kill();
    rmSync(folder, { recursive: true, force: true });
  }
}
