// Records what scripted runs of every protocol send, store, report and export, so that a change which should keep
// behaviour can be checked: node scripts/record.mjs OUT_DIR [CLI_PATH], before and after, then `diff -r`.
import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative, resolve } from 'node:path';
import Sqlite from 'better-sqlite3';
import { createJiti } from 'jiti';

const { PROTOCOLS, standIn } = await createJiti(import.meta.url).import('../tests/support/every-protocol.ts');
const [out, cli = join(import.meta.dirname, '../dist/cli.js')] = process.argv.slice(2).map((path) => resolve(path));
if (!out) throw new Error('Usage: node scripts/record.mjs OUT_DIR [CLI_PATH]');

// Identities are digests of addresses, so each scenario has a port of its own that never changes.
const FIRST_PORT = 24_610;
// A run's id is the end of a UUID, and goes into other digests. So does the date: compare recordings of one day.
const SAME_RUN_ID = `--import=data:text/javascript,import crypto from 'node:crypto';
import { syncBuiltinESMExports } from 'node:module';
const { randomUUID } = crypto;
crypto.randomUUID = () => randomUUID().slice(0, -6) + 'abcdef';
syncBuiltinESMExports();`;
const DURATION = /[Ll]atenc|seconds$|Ms$/;
const AGENT = 'export default async (query, search) => (await search(query)).map(({ text }) => text).join(" ");';
const VARYING = /^(at|started_?at|created_?at|first_?seen|next_at|finished_?at|node|pid)$/i;

/** By name: the protocol, and a change to the usual settings and rows. It may return more files. */
const SCENARIOS = {
  ...Object.fromEntries(PROTOCOLS.map((protocol) => [protocol, [protocol, () => {}]])),
  'lookup-panel-citations-baseline': [
    'lookup',
    (settings, rows) => {
      const { judge } = settings.models;
      settings.models.judge = [judge, { ...judge, model: 'second' }, { ...judge, model: 'third' }];
      settings.check_citations = true;
      settings.providers.push('no-search');
      delete rows[1].answers;
    },
  ],
  'retrieval-pages-failing': [
    'retrieval',
    (settings, rows) => {
      const [alpha] = settings.providers;
      settings.providers.push({ ...alpha, name: 'broken', url: alpha.url.replace('/search/', '/broken/') });
      settings.pages.read_hits = true;
      rows[0].time_sensitive = true;
      delete rows[1].answers;
    },
  ],
  'agent-module': [
    'agent',
    (settings) => {
      settings.agent = './agent.mjs';
      return { 'agent.mjs': AGENT };
    },
  ],
};
const RESCORED = ['lookup', 'cards', 'research'];

/** Sorts keys, opens JSON that is held in a string, and blanks times. */
function tidy(value, key = '') {
  if (VARYING.test(key)) return '<varies>';
  if (value instanceof Uint8Array) return '<bytes>';
  if (typeof value === 'string' && /^[[{]["{[]/.test(value)) {
    try {
      return tidy(JSON.parse(value));
    } catch {}
  }
  if (Array.isArray(value)) return value.map((item) => tidy(item));
  if (value === null || typeof value !== 'object') return value;
  // A judge's step and an event's id are digests of the scoring's random id, among other things.
  if (value.purpose === 'judge') return tidy({ ...value, purpose: 'judging', step: '<varies>' });
  if ('scoring_id' in value && 'kind' in value) value.id = '<varies>';
  const names = Object.keys(value).sort();
  return Object.fromEntries(names.map((name) => [name, tidy(value[name], name)]));
}

const scrub = (text) =>
  text
    .replace(/\b[0-9a-z]{8}-[0-9a-f]{12}\b/g, '<id>')
    .replace(/\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:[\d.]+Z)?/g, '<time>')
    .replace(/\w{3}, \d\d \w{3} \d{4} [\d:]{8} GMT/g, '<time>')
    .replace(/\b[0-9a-f]{64}\b/g, '<sha256>')
    .replace(/[^\s"]*searchproof-record-\w+/g, '<folder>');
const json = (value) => `${scrub(JSON.stringify(tidy(value), null, 1))}\n`;
const rowsText = (rows) => rows.map(json).sort().join('');

function normalised(name, text) {
  if (name.endsWith('.jsonl')) return rowsText(text.split('\n').filter(Boolean));
  return name.endsWith('.json') ? json(JSON.parse(text)) : scrub(text);
}

/** Makes every measured duration 1, so that no figure, order or sentence of a report depends on the machine. */
function levelDurations(store) {
  const level = (value) => (Array.isArray(value) ? value.map(level) : typeof value === 'number' ? 1 : value);
  store.function('levelled', (text) =>
    JSON.stringify(JSON.parse(text), (key, value) => (DURATION.test(key) ? level(value) : value)),
  );
  store.exec('update exchanges set latency_ms = 1, result = levelled(result)');
  store.exec('update trials set facts = levelled(facts), detail = levelled(detail)');
}

async function record([name, [protocol, change]], at) {
  const server = await standIn({ port: FIRST_PORT + at });
  const folder = mkdtempSync(join(tmpdir(), 'searchproof-record-'));
  const keep = (file, text) => {
    mkdirSync(dirname(join(out, name, file)), { recursive: true });
    writeFileSync(join(out, name, file), text);
  };
  const call = (file, ...args) =>
    new Promise((done) =>
      execFile(process.execPath, [SAME_RUN_ID, cli, ...args], { cwd: folder, env: {} }, (error, stdout, stderr) => {
        if (error) keep(`${file}.failed`, scrub(`${error.code}\n${stderr}`));
        if (error) console.error(`${name}: "${args.join(' ')}" ended with ${error.code}.`);
        done(stdout && !args.includes('--yes') && keep(file, normalised(file, stdout)));
      }),
    );
  const keepRequests = (file) =>
    keep(file, rowsText(server.requests.splice(0).map(({ json, params, ...rest }) => ({ ...rest, q: `${params}` }))));
  try {
    // Later reports repeat a claim, and which query has it judged first is a race.
    const queries = protocol === 'research' ? 2 : 4;
    const { 'searchproof.yaml': settings, 'queries.jsonl': shared, '.env': env } = server.files(protocol, { queries });
    const rows = structuredClone(shared);
    const files = { ...change(settings, rows), '.env': env, 'queries.jsonl': rows.map(JSON.stringify).join('\n') };
    for (const [file, text] of Object.entries(files)) writeFileSync(join(folder, file), text);
    writeFileSync(join(folder, 'searchproof.yaml'), JSON.stringify(settings));
    await call('run', 'run', '--yes');
    const store = new Sqlite(join(folder, '.searchproof/store.db'));
    levelDurations(store);
    await call('report.json', 'report', '--json');
    keepRequests('requests.txt');
    await call('report.txt', 'report');
    if (RESCORED.includes(name)) {
      settings.models.judge.model = 'another';
      writeFileSync(join(folder, 'searchproof.yaml'), JSON.stringify(settings));
      await call('rescore', 'rescore', '--yes');
      levelDurations(store);
      keepRequests('rescore-requests.txt');
    }
    await call('export.txt', 'export', '--format', 'bundle', '-o', 'out/bundle');
    await call('export-withheld.txt', 'export', '--format', 'bundle', '--withhold', '-o', 'out/withheld');
    for (const entry of readdirSync(join(folder, 'out'), { recursive: true, withFileTypes: true })) {
      const path = join(entry.parentPath, entry.name);
      if (entry.isFile()) keep(relative(join(folder, 'out'), path), normalised(path, readFileSync(path, 'utf8')));
    }
    for (const table of store.prepare("select name from sqlite_master where type = 'table'").pluck().all())
      keep(`store/${table}.txt`, rowsText(store.prepare(`select * from ${table}`).all()));
    store.close();
  } finally {
    server.close();
    rmSync(folder, { recursive: true, force: true });
  }
}

for (const name of Object.keys(SCENARIOS)) rmSync(join(out, name), { recursive: true, force: true });
await Promise.all(Object.entries(SCENARIOS).map(record));
