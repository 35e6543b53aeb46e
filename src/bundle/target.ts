import { createHash } from 'node:crypto';
import { createWriteStream, existsSync } from 'node:fs';
import { mkdir, readdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { byText } from '../core/collections.js';
import { CORRECTIONS } from '../core/corrections.js';
import { InputError } from '../core/errors.js';
import { VERSION } from '../core/package.js';
import { Folder } from './folder.js';
import { FORMAT, FORMAT_VERSION, isHidden, MANIFEST, PART_BYTES, partName } from './layout.js';
import type { Manifest } from './shapes.js';

const STAGING = '.searchproof-export';

const shown = async (folder: string): Promise<string[]> => (await readdir(folder)).filter((name) => !isHidden(name));

export const jsonText = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

async function requireReplaceable(root: string): Promise<void> {
  if ((await shown(root)).length === 0) return;
  const earlier = await Folder.open(root).catch(() => undefined);
  const own = [...(earlier?.sizes.keys() ?? [])].find((file) => file !== MANIFEST && !earlier?.manifest.files[file]);
  if (earlier && own === undefined) return;
  const message = earlier
    ? `This holds ${own}, which is no part of a bundle.`
    : 'This folder is not empty, and not a bundle.';
  throw new InputError({ file: root, message: `${message} It was left as it is.`, fix: 'Name a new folder with -o.' });
}

/** A bundle that is being written. An earlier one in its folder stays until `finish`. */
export class Target {
  readonly #hashes = new Map<string, string>();

  static async open(root: string): Promise<Target> {
    await mkdir(root, { recursive: true });
    await requireReplaceable(root);
    const target = new Target(root, join(root, STAGING));
    await target.discard();
    await mkdir(target.staging);
    return target;
  }

  private constructor(
    private readonly root: string,
    /** A hidden name in it can be used as scratch space. */
    readonly staging: string,
  ) {}

  async write(file: string, pieces: Iterable<string> | AsyncIterable<string>): Promise<void> {
    const path = join(this.staging, file);
    await mkdir(dirname(path), { recursive: true });
    const hash = createHash('sha256');
    async function* hashed(): AsyncGenerator<string> {
      for await (const piece of pieces) {
        hash.update(piece);
        yield piece;
      }
    }
    await pipeline(hashed, createWriteStream(path, { flags: 'wx' }));
    this.#hashes.set(file, hash.digest('hex'));
  }

  async table<T>(name: string, rows: AsyncIterable<T>, written: (row: T) => unknown = (row) => row): Promise<void> {
    const queue = rows[Symbol.asyncIterator]();
    let next = await queue.next();
    async function* onePart(): AsyncGenerator<string> {
      for (let bytes = 0; !next.done && bytes < PART_BYTES; next = await queue.next()) {
        const line = `${JSON.stringify(written(next.value))}\n`;
        bytes += Buffer.byteLength(line);
        yield line;
      }
    }
    for (let part = 1; part === 1 || !next.done; part++) await this.write(partName(name, part), onePart());
  }

  /** Lists the files written so far. */
  async writeManifest(): Promise<void> {
    const files = Object.fromEntries([...this.#hashes].sort(([a], [b]) => byText(a, b)));
    const writer = { searchproof: VERSION, corrections: CORRECTIONS.length };
    const manifest: Manifest = { format: FORMAT, format_version: FORMAT_VERSION, ...writer, files };
    await writeFile(join(this.staging, MANIFEST), jsonText(manifest));
  }

  async finish(): Promise<void> {
    const { root, staging } = this;
    await this.writeManifest();
    for (const name of await shown(root)) if (name !== MANIFEST) await rm(join(root, name), { recursive: true });
    // The manifest moves first, so that a folder which is left half filled can be exported to again.
    for (const name of new Set([MANIFEST, ...(await shown(staging))]))
      await rename(join(staging, name), join(root, name));
    // Git would otherwise change the line ends on Windows, and with them the hashes.
    if (!existsSync(join(root, '.gitattributes')))
      await writeFile(join(root, '.gitattributes'), '* -text\n', { flag: 'wx' });
  }

  discard(): Promise<void> {
    return rm(this.staging, { recursive: true, force: true });
  }
}
