import * as z from 'zod';
import { PROVIDER_KINDS } from '../providers/kinds.js';
import type { ProviderKind } from '../providers/provider.js';
import { providerSchema } from './providers.js';
import type { Registry } from './registry.js';
import { settingsSchema } from './schema.js';

const VARIABLE = { type: 'string', pattern: '\\$\\{\\w+\\}' } as const;
const TEXT = { type: 'string' } as const;
const ENTRY = { type: 'object' } as const;

function spellings({ use, modes }: ProviderKind): string[] {
  return [use, ...modes.map((mode) => `${use}:${mode}`)];
}

function entrySchema(kind: ProviderKind): z.ZodType {
  const mode = kind.modes.length > 0 ? z.enum(kind.modes) : z.never();
  const entry = providerSchema(kind).extend({ use: z.enum(spellings(kind)), mode: mode.optional() });
  return kind.facts ? z.union([entry, entry.omit({ use: true }).extend({ name: z.literal(kind.use) })]) : entry;
}

/** The settings take shorthands that their schemas spell out first: a variable for a number, a name for an entry, one item for a list. */
function allowShorthands({
  zodSchema,
  jsonSchema,
}: {
  zodSchema: unknown;
  jsonSchema: z.core.JSONSchema.BaseSchema;
}): void {
  // Not every editor reads Unicode classes.
  if (jsonSchema.pattern?.includes('\\p{')) delete jsonSchema.pattern;
  if (!(zodSchema instanceof z.ZodPipe && zodSchema.in instanceof z.ZodTransform)) return;
  const { description: _, ...full } = jsonSchema;
  const isList = zodSchema.out instanceof z.ZodArray;
  const shorthands = zodSchema.out instanceof z.ZodNumber ? [VARIABLE] : [TEXT, ...(isList ? [ENTRY] : [])];
  for (const key of Object.keys(full)) delete jsonSchema[key];
  jsonSchema.anyOf = [full, ...shorthands];
}

/** searchproof.yaml as a JSON Schema, for editors. It is made from the schemas that check the settings. */
export function settingsJsonSchema(registry: Registry): string {
  const bare = PROVIDER_KINDS.filter(({ use, settings }) => z.object(settings).safeParse({ use }).success);
  const entry = z.union([z.enum(bare.flatMap(spellings)), ...PROVIDER_KINDS.map(entrySchema)]);
  const schema = settingsSchema(registry)
    .extend({ providers: z.array(entry).nullish() })
    .meta({ title: 'searchproof settings' });
  const options = { io: 'input', target: 'draft-7', unrepresentable: 'any', reused: 'ref' } as const;
  return `${JSON.stringify(z.toJSONSchema(schema, { ...options, override: allowShorthands }), null, 2)}\n`;
}
