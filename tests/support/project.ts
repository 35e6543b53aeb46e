import { spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { inflateSync } from 'node:zlib';
import Sqlite from 'better-sqlite3';
import { expect, onTestFinished } from 'vitest';
import { stringify } from 'yaml';

export const CLI = join(import.meta.dirname, '../../dist/cli.js');

export const toJsonl = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join('');
export const fromJsonl = (text) =>
  text
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));

/** Waits until a condition holds. */
export const until = (condition) => expect.poll(condition, { timeout: 60_000, interval: 20 }).toBeTruthy();

export const providerIn = (report, name) => report.providers.find((provider) => provider.name === name);

/** A file's bytes and, for a store, its compressed texts as well. */
function bytesIn(file) {
  const raw = readFileSync(file);
  if (!file.endsWith('store.db')) return [raw];
  const store = new Sqlite(file, { readonly: true });
  const packs = store.prepare("select 1 from sqlite_master where name = 'texts'").get();
  const texts = packs ? store.prepare('select bytes from texts').pluck().all() : [];
  store.close();
  return [raw, ...texts.map((bytes) => inflateSync(bytes))];
}

/**
 * A user's folder, removed when the test ends. A file's content is text or bytes; or, by its
 * extension, rows for .jsonl and an object for .yaml. The CLI gets none of this machine's variables.
 */
export function project(files = {}, baseEnv = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'searchproof-'));
  const children = [];
  onTestFinished(() => {
    for (const child of children) child.kill('SIGKILL');
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  });
  const path = (name) => join(folder, name);
  const write = (name, content) => {
    const raw = typeof content === 'string' || Buffer.isBuffer(content);
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(
      path(name),
      raw
        ? content
        : name.endsWith('.jsonl')
          ? toJsonl(content)
          : name.endsWith('.json')
            ? JSON.stringify(content)
            : stringify(content),
    );
  };
  for (const [name, content] of Object.entries(files)) write(name, content);

  const start = (args, { env = {}, input, fileBlocks } = {}) => {
    // A limit on file size makes writes fail as they do on a full disk.
    const limit = fileBlocks ? ['sh', '-c', `ulimit -f ${fileBlocks}; exec "$@"`, 'sh'] : [];
    const [program, ...rest] = [...limit, process.execPath, CLI, ...args];
    const child = spawn(program, rest, { cwd: folder, env: { PATH: process.env.PATH, ...baseEnv, ...env } });
    children.push(child);
    child.stdin.end(input);
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr']) {
      child[name].setEncoding('utf8').on('data', (text) => {
        output[name] += text;
      });
    }
    const done = new Promise((resolve) => child.on('close', (code) => resolve({ code, ...output })));
    return { child, output, done };
  };
  const cli = (args, options) => start(args, options).done;

  return {
    folder,
    path,
    write,
    start,
    cli,
    /** Runs a command with --json, checks its exit code and gives what it printed. */
    async json(args, { code = 0, ...options } = {}) {
      const result = await cli([...args, '--json'], options);
      expect(result.code, result.stderr).toBe(code);
      return JSON.parse(result.stdout);
    },
    trials: async (...args) => fromJsonl((await cli(['export', ...args, '--format', 'jsonl'])).stdout),
    /** The files that hold this text. */
    filesWith: (text) =>
      readdirSync(folder, { recursive: true }).filter(
        (name) => statSync(path(name)).isFile() && bytesIn(path(name)).some((bytes) => bytes.includes(text)),
      ),
  };
}
