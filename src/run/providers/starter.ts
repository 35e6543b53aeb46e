import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { settingsJsonSchema } from '../../config/json-schema.js';
import { SCHEMA_FILE, STARTER_QUERIES, STARTER_QUERY_FILE, starterSettings } from '../../config/starter.js';
import { readEnv } from '../../config/variables.js';
import { listVendors, type VendorListing } from '../../config/vendors.js';
import { InputError, onFile } from '../../core/errors.js';
import { checkConfig, REGISTRY } from '../../protocols/composed.js';

async function write(file: string, text: string): Promise<string> {
  await onFile(file, mkdir(dirname(file), { recursive: true }));
  await onFile(file, writeFile(file, text));
  return file;
}

/** Writes the settings' JSON Schema beside them, in place of an older one. */
export function writeSchema(settingsFile: string): Promise<string> {
  return write(join(dirname(settingsFile), SCHEMA_FILE), settingsJsonSchema(REGISTRY));
}

/** A mode that costs more than this for 1,000 searches is tried only by someone who asks for it. */
const DEAREST_PER_1K = 20;

/** The default mode, the cheapest and the next dearer. A news index is for other queries, so it is no setting to tune. */
function modesToTry([usual, ...others]: VendorListing['modes']): string[] {
  const usd = (mode: typeof usual): number => mode?.price?.usd_per_1k ?? 0;
  const priced = others.filter(({ mode, price }) => price && mode !== 'news').sort((a, b) => usd(a) - usd(b));
  const dearer = priced.find((it) => usd(it) > usd(usual) && usd(it) <= DEAREST_PER_1K);
  return [usual, priced.find((it) => usd(it) <= usd(usual)), dearer].flatMap((it) => it?.mode ?? []);
}

/** Writes first settings, their schema and sample queries. It never replaces a file that the user may have edited. */
export async function writeStarterFiles(file: string, tune = false): Promise<{ written: string[]; found: string[] }> {
  const existing = [file, file.replace(/\.yaml$/, '.yml')].find((name) => existsSync(name));
  if (existing) {
    const fix = 'Remove it to start again; "searchproof init --schema" renews only the schema.';
    throw new InputError({ file: existing, message: 'This file already exists.', fix });
  }
  const folder = resolve(dirname(file));
  const source = { file: undefined, folder, raw: {}, env: await readEnv(folder) };
  const config = checkConfig({ ...source, locate: (_, message, fix) => ({ message, fix }) }, {});
  const usable = listVendors(config).filter(({ use, does }) => does === 'search' && use !== 'searxng');
  const found = usable.filter(({ keys }) => keys.some(({ found }) => found)).map(({ use }) => use);
  const vendors = usable.map(({ use, keys, modes }) => ({
    use,
    variables: keys.map(({ variable }) => variable),
    modes: modes.flatMap(({ mode }) => mode ?? []),
    tried: tune ? modesToTry(modes) : undefined,
    chosen: found.length > 0 ? found.includes(use) : keys.length === 0,
  }));
  const queries = join(dirname(file), STARTER_QUERY_FILE);
  const written = [await write(file, starterSettings(vendors)), await writeSchema(file)];
  if (!existsSync(queries)) written.push(await write(queries, STARTER_QUERIES));
  return { written, found };
}
