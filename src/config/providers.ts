import * as z from 'zod';
import { InputError, type Problem } from '../core/errors.js';
import { isObject, type JsonObject } from '../core/json.js';
import { suggest } from '../core/suggest.js';
import { fetchFields } from '../providers/fetch/fields.js';
import { PROVIDER_KINDS } from '../providers/kinds.js';
import type { ProviderKind, ProviderSpec } from '../providers/provider.js';
import { check, type Locate, type Path } from './issues.js';
import { rowSettings, withoutModelTerms } from './row-settings.js';
import { label, numeric, splitUse, whole } from './values.js';

/** The keys that any provider takes. */
const common = {
  name: label.optional().describe('Its name in the report.'),
  use: z.string().describe('The vendor, or the kind of provider.'),
  mode: z.string().optional().describe("One of the vendor's modes."),
  params: z
    .record(z.string(), z.unknown())
    .optional()
    .describe("Merged into the vendor's request. The list price follows them."),
  base_url: z.string().optional().describe('Replaces scheme, host and port.'),
  api_key: z.string().optional().describe("A key in place of the vendor's usual variable."),
  usd_per_1k: numeric(z.number().min(0)).optional().describe('Your price for 1,000 calls.'),
  rate_per_second: numeric(z.number().positive())
    .optional()
    .describe('The most calls in a second. Rows that share a key share the lowest rate.'),
  concurrency: whole(1, 1024).optional().describe('Calls in flight.'),
  band: label.optional().describe('Providers are ranked only inside their band.'),
  fetch: z
    .union([z.literal('direct'), fetchFields], {
      error: 'expected "direct", or settings such as { url, text, usd_per_1k }',
    })
    .optional()
    .describe("How an agent reads a page: direct is our page reader. By default, the vendor's own."),
  ...rowSettings,
  try: z
    .record(z.string(), z.unknown())
    .optional()
    .describe('Lists of values for tune. Each combination becomes a row.'),
  notes: z
    .union([z.string(), z.record(z.string(), z.coerce.string())])
    .optional()
    .describe('Shown in the report: plan, rate limit, compliance, data retention.'),
};

/** Common keys that change nothing about a request. */
const UNSENT = ['name', 'api_key', 'api_token', 'usd_per_1k', 'rate_per_second', 'concurrency', 'band', 'notes'];

export interface ProviderEntry {
  kind: ProviderKind;
  spec: ProviderSpec;
  /** As written, with no secret in it. */
  storable: JsonObject;
  /** The settings that change its requests. */
  asked: JsonObject;
  /** Its place in the settings. */
  path: Path;
  /** If it is one of the setups that a `try` makes: that row's name, and its own value of each setting tried. */
  tried?: { row: string; values: JsonObject };
}

/** One entry of `providers`, in the three forms that `expand` makes. */
export type Forms = Record<'value' | 'storable' | 'secretless', unknown>;

export function providerSchema(kind: ProviderKind): z.ZodObject {
  return z.strictObject({ ...common, ...kind.settings });
}

/** `vendor:mode`, alone or under `use`, as an object. */
export function spellOut(entry: unknown): JsonObject {
  return splitUse(isObject(entry) ? entry : { use: entry, name: entry }, 'mode');
}

function withoutPagePrice({ fetch, ...rest }: JsonObject): JsonObject {
  const { usd_per_1k: _, ...sent } = isObject(fetch) ? fetch : {};
  return { ...rest, ...(fetch === 'direct' && { fetch }), ...(Object.keys(sent).length > 0 && { fetch: sent }) };
}

/** Reads one entry of `providers` that has no `try`. */
export function readProviderEntry(
  forms: Forms,
  path: Path,
  locate: Locate,
  problems: Problem[],
): ProviderEntry | undefined {
  const fields = spellOut(forms.value);
  const uses = PROVIDER_KINDS.map(({ use }) => use);
  const use = fields.use ?? (uses.includes(String(fields.name)) ? fields.name : undefined);
  const kind = PROVIDER_KINDS.find((known) => known.use === use);
  if (!kind) {
    const misspelt = Object.keys(fields).find((key) => /^us(e.|ing)?$|^(provider|vendor|type|kind)$/i.test(key));
    const [message, fix] =
      typeof use === 'string'
        ? [`Unknown provider "${use}".`, suggest(use, uses)]
        : misspelt
          ? [`Unknown setting "${misspelt}".`, 'Did you mean "use"?']
          : ['This provider has no "use".', 'Write a name such as "- tavily", or an entry with "use: http".'];
    problems.push(locate([...path, misspelt ?? 'use'], message, fix));
    return undefined;
  }
  const parsed = check(providerSchema(kind), { ...fields, use }, path, locate, problems);
  if (!parsed) return undefined;
  const given = z.object(common).parse(parsed);
  if (given.mode !== undefined && !kind.modes.includes(given.mode)) {
    const fix = kind.modes.length > 0 ? suggest(given.mode, kind.modes) : 'It has no modes.';
    problems.push(locate([...path, 'mode'], `"${kind.use}" has no mode "${given.mode}".`, fix));
    return undefined;
  }
  const name = given.name ?? (given.mode ? `${kind.use}:${given.mode}` : kind.use);
  const settled = { use: kind.use, mode: given.mode ?? kind.modes[0] };
  const unsent = [...UNSENT, ...(kind.readingKeys ?? [])];
  const asked = Object.entries({
    ...withoutModelTerms(withoutPagePrice(spellOut(forms.secretless))),
    ...settled,
  }).filter(([key]) => !unsent.includes(key));
  // Stored trials are read again under these numbers, when a variable that gave one may be gone.
  const numbers = Object.entries(given).filter(([key, value]) => key in rowSettings && typeof value === 'number');
  return {
    kind,
    spec: { ...parsed, ...given, ...settled, name },
    storable: { ...spellOut(forms.storable), ...Object.fromEntries(numbers), ...settled, name },
    asked: Object.fromEntries(asked),
    path,
  };
}

/** Reads an entry that stands outside `providers`. @throws InputError that lists its mistakes. */
export function requireEntry(value: unknown, path: Path, locate: Locate, written = value): ProviderEntry {
  const problems: Problem[] = [];
  const entry = readProviderEntry({ value, storable: written, secretless: written }, path, locate, problems);
  if (!entry) throw new InputError(problems);
  return entry;
}
