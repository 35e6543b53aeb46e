import { createReadStream, existsSync } from 'node:fs';
import { lstat, readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { z } from 'zod';
import { InputError, messageOf, onFile, type Problem } from '../core/errors.js';
import { isObject } from '../core/json.js';
import { hasHash } from './hash.js';
import { Damaged, FORMAT_VERSION, isHidden, LACKING, MANIFEST, MOST, partName, RUN_FILE, withLf } from './layout.js';
import { type Manifest, manifestShape } from './shapes.js';

export type Place = Pick<Problem, 'file' | 'line'>;

const NEWLINE = 10;
const DEEPEST = { folders: 2, json: 200 };

/** The size of each file, by its path. Links are never followed. */
async function listFiles(
  root: string,
  parts: string[] = [],
  sizes = new Map<string, number>(),
): Promise<Map<string, number>> {
  const names = await onFile(root, readdir(join(root, ...parts)));
  for (const name of names.filter((each) => !isHidden(each)).sort()) {
    const file = [...parts, name].join('/');
    const stats = await lstat(join(root, file));
    if (stats.isDirectory() && parts.length < DEEPEST.folders) await listFiles(root, [...parts, name], sizes);
    else if (!stats.isFile())
      throw new Damaged({ file, message: 'This is not a plain file. A bundle holds no links.' });
    else if (stats.size > MOST.fileBytes)
      throw new Damaged({ file, message: 'This is larger than any file of a bundle.' });
    else if (sizes.set(file, stats.size).size > MOST.files)
      throw new Damaged({ file, message: 'There are too many files.' });
  }
  return sizes;
}

function isTooDeep(value: unknown, depth = 0): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth > DEEPEST.json || Object.values(value).some((item) => isTooDeep(item, depth + 1));
}

const fits = <T>(shape: z.ZodType<T>, value: unknown): value is T => shape.safeParse(value).success;

function parse<T>(bytes: Buffer, shape: z.ZodType<T>, place: Place): T {
  let value: unknown;
  try {
    value = JSON.parse(bytes.toString());
  } catch (error) {
    throw new Damaged({ ...place, message: `This is not valid JSON: ${messageOf(error)}.` });
  }
  if (isTooDeep(value)) throw new Damaged({ ...place, message: 'This is nested too deeply.' });
  if (place.file === MANIFEST && isObject(value) && Number(value.format_version) > FORMAT_VERSION)
    throw new InputError({ ...place, message: 'This bundle is in a newer format.', fix: 'Upgrade searchproof.' });
  if (fits(shape, value)) return value;
  const [issue] = shape.safeParse(value).error?.issues ?? [];
  throw new Damaged({
    ...place,
    message: `${issue?.path.join('.') || 'The content'} is malformed: ${issue?.message}.`,
  });
}

async function* linesOf(root: string, file: string): AsyncGenerator<Buffer> {
  let pieces: Buffer[] = [];
  let size = 0;
  const stream: AsyncIterable<Buffer> = createReadStream(join(root, file));
  for await (let chunk of stream) {
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE)) {
      yield Buffer.concat([...pieces, chunk.subarray(0, end)]);
      [pieces, size, chunk] = [[], 0, chunk.subarray(end + 1)];
    }
    pieces.push(chunk);
    size += chunk.length;
    if (size > MOST.lineBytes) throw new Damaged({ file, message: 'A line is longer than any in a bundle.' });
  }
  if (size > 0) yield Buffer.concat(pieces);
}

/** A bundle's files. It opens only those that it has found in the folder, never a path that one of them names. */
export class Folder {
  readonly #read = new Set([MANIFEST]);

  static async open(root: string): Promise<Folder> {
    await lstat(join(root, MANIFEST)).catch(() => {
      if ([RUN_FILE, partName('exchanges', 1)].every((file) => existsSync(join(root, file))))
        throw new Damaged({ file: MANIFEST, message: LACKING });
      const fix = 'Name a folder that "searchproof export --format bundle" wrote.';
      throw new InputError({ file: root, message: `This is not a bundle: it has no ${MANIFEST}.`, fix });
    });
    const sizes = await listFiles(root);
    return new Folder(root, sizes, parse(await readFile(join(root, MANIFEST)), manifestShape, { file: MANIFEST }));
  }

  private constructor(
    private readonly root: string,
    readonly sizes: Map<string, number>,
    readonly manifest: Manifest,
  ) {}

  /** The files that are missing, added or altered, by the manifest. */
  async hashFaults(): Promise<Problem[]> {
    const listed = new Map(Object.entries(this.manifest.files));
    const faults: Problem[] = [];
    for (const file of new Set([...listed.keys(), ...this.sizes.keys()])) {
      if (file === MANIFEST) continue;
      if (!this.sizes.has(file)) faults.push({ file, message: LACKING });
      else if (!listed.has(file)) faults.push({ file, message: 'This file was added: the manifest does not list it.' });
      else if (!(await hasHash(join(this.root, file), listed.get(file))))
        faults.push({ file, message: 'This file was altered: its hash is not the one in the manifest.' });
    }
    return faults;
  }

  /** The files that nothing has asked for. */
  unread(): string[] {
    return [...this.sizes.keys()].filter((file) => !this.#read.has(file));
  }

  async text(file: string): Promise<string | undefined> {
    this.#read.add(file);
    return this.sizes.has(file) ? withLf(await readFile(join(this.root, file), 'utf8')) : undefined;
  }

  async json<T>(file: string, shape: z.ZodType<T>): Promise<T> {
    this.#require(file);
    return parse(await readFile(join(this.root, file)), shape, { file });
  }

  async *rows<T>(table: string, shape: z.ZodType<T>): AsyncGenerator<[T, Place]> {
    for (let part = 1; part === 1 || this.sizes.has(partName(table, part)); part++) {
      const file = partName(table, part);
      this.#require(file);
      let line = 0;
      for await (const bytes of linesOf(this.root, file)) {
        const place = { file, line: ++line };
        yield [parse(bytes, shape, place), place];
      }
    }
  }

  #require(file: string): void {
    if (!this.sizes.has(file)) throw new Damaged({ file, message: LACKING });
    this.#read.add(file);
  }
}
