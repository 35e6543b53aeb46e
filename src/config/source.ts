import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { isMap, isNode, isScalar, isSeq, LineCounter, parseDocument } from 'yaml';
import { InputError, messageOf } from '../core/errors.js';
import { isObject, type JsonObject } from '../core/json.js';
import { readText } from '../queries/text.js';
import type { Locate, Path } from './issues.js';
import { type Env, readEnv } from './variables.js';

/** Where the settings and the store are. Every command takes these. */
export interface Place {
  /** The settings file. By default searchproof.yaml in the working folder, if there is one. */
  config?: string;
  /** Settings in memory, as they would stand in the file. With `config`, each takes the place of the file's. */
  settings?: object;
  /** A path or a postgres:// URL, in place of the `store` setting. */
  store?: string;
}

/** The settings file as written, not yet checked. */
export interface Source {
  file: string | undefined;
  folder: string;
  raw: JsonObject;
  env: Env;
  locate: Locate;
}

/** The offset of the deepest key or item along a path. */
function offsetOf(node: unknown, [step, ...rest]: Path): number | undefined {
  if (isMap(node)) {
    const pair = node.items.find(({ key }) => isScalar(key) && String(key.value) === step);
    return pair && (offsetOf(pair.value, rest) ?? (isNode(pair.key) ? pair.key.range?.[0] : undefined));
  }
  const item = isSeq(node) && typeof step === 'number' ? node.items[step] : undefined;
  return isNode(item) ? (offsetOf(item, rest) ?? item.range?.[0]) : undefined;
}

function syntaxFix(line: string): string {
  if (/^ *\t/.test(line)) return 'Indent with spaces, not tabs.';
  return /\$\{|\{\{/.test(line)
    ? 'Put quotes around a value that holds ${…} or {{…}}.'
    : 'Check the indentation and quotes here.';
}

/** `key:` with no value means the same as leaving it out, except inside a request. */
function withoutBlanks(value: unknown): unknown {
  if (Array.isArray(value)) return value.filter((item) => item !== null).map(withoutBlanks);
  if (!isObject(value)) return value;
  const given = Object.entries(value).filter(([, item]) => item !== null);
  return Object.fromEntries(
    given.map(([key, item]) => [key, key === 'body' || key === 'params' ? item : withoutBlanks(item)]),
  );
}

/** Undoes what pasting from a page adds, and keeps the line numbers: a code fence around it all, and no-break spaces in the indentation. */
function asTyped(pasted: string): string {
  const text = pasted.replace(/\r\n?/g, '\n');
  const unfenced = text.trimStart().startsWith('```') ? text.replace(/^```\w*[ \t]*$/gm, '') : text;
  return unfenced.replace(/^[ \u00a0]*(-[ \u00a0]+)?([\w-]+:[ \u00a0]*)?/gm, (start) =>
    start.replaceAll('\u00a0', ' '),
  );
}

async function readFile(config: string | undefined): Promise<Source> {
  const file = config ?? ['searchproof.yaml', 'searchproof.yml'].find((name) => existsSync(name));
  const folder = resolve(file === undefined ? '.' : dirname(file));
  const text = file === undefined ? '' : asTyped(await readText(file));
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, merge: true, prettyErrors: false, logLevel: 'error' });
  const [error] = document.errors;
  if (error) {
    const { line } = lineCounter.linePos(error.pos[0]);
    const fix = error.code === 'DUPLICATE_KEY' ? 'Remove one of the two.' : syntaxFix(text.split('\n')[line - 1] ?? '');
    throw new InputError({ file, line, message: `This is not valid YAML: ${error.message}.`, fix });
  }
  const locate: Locate = (path, message, fix) => {
    const offset = offsetOf(document.contents, path);
    return { file, line: offset === undefined ? undefined : lineCounter.linePos(offset).line, message, fix };
  };
  let raw: unknown;
  try {
    raw = withoutBlanks(document.toJS() ?? {});
  } catch (cause) {
    throw new InputError({ file, message: `This is not valid YAML: ${messageOf(cause)}.` });
  }
  if (!isObject(raw))
    throw new InputError({
      file,
      line: 1,
      message: 'These are not settings.',
      fix: 'Write lines such as "queries: queries.jsonl".',
    });
  return { file, folder, raw, env: await readEnv(folder), locate };
}

export async function readSource({ config, settings }: Place): Promise<Source> {
  if (settings === undefined) return readFile(config);
  const given = withoutBlanks(JSON.parse(JSON.stringify(settings)));
  if (!isObject(given)) throw new InputError('"settings" must be an object, with the keys of searchproof.yaml.');
  const source = config === undefined ? undefined : await readFile(config);
  const { file = 'settings', folder = resolve('.'), raw } = source ?? {};
  const locate: Locate = (path, message, fix) =>
    source && !(String(path[0]) in given) ? source.locate(path, message, fix) : { file: 'settings', message, fix };
  return { file, folder, raw: { ...raw, ...given }, env: await readEnv(folder), locate };
}
