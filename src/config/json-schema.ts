import { z } from 'zod';
import { isObject } from '../core/json.js';
import { PROVIDER_KINDS } from '../providers/kinds.js';
import type { ProviderKind } from '../providers/provider.js';
import { providerSchema } from './providers.js';
import { settingsSchema } from './schema.js';

const VARIABLE = { type: 'string', pattern: '\\$\\{\\w+\\}' };

function spellings({ use, modes }: ProviderKind): string[] {
  return [use, ...modes.map((mode) => `${use}:${mode}`)];
}

function entrySchema(kind: ProviderKind): z.ZodType {
  const mode = kind.modes.length > 0 ? z.enum(kind.modes) : z.never();
  const entry = providerSchema(kind).extend({ use: z.enum(spellings(kind)), mode: mode.optional() });
  return kind.facts ? z.union([entry, entry.omit({ use: true }).extend({ name: z.literal(kind.use) })]) : entry;
}

/** Any number can also be read from a variable. */
function allowVariables(_: string, node: unknown): unknown {
  if (!isObject(node) || (node.type !== 'number' && node.type !== 'integer')) return node;
  return { ...node, type: [node.type, VARIABLE.type], pattern: VARIABLE.pattern };
}

/** searchproof.yaml as a JSON Schema, for editors. It is made from the schemas that check the settings. */
export function settingsJsonSchema(): string {
  const bare = PROVIDER_KINDS.filter(({ use, settings }) => z.object(settings).safeParse({ use }).success);
  const entry = z.union([z.enum(bare.flatMap(spellings)), ...PROVIDER_KINDS.map(entrySchema)]);
  const schema = settingsSchema.extend({ providers: z.array(entry).nullish() }).meta({ title: 'searchproof settings' });
  const options = { io: 'input', target: 'draft-7', unrepresentable: 'any', reused: 'ref' } as const;
  return `${JSON.stringify(z.toJSONSchema(schema, options), allowVariables, 2)}\n`;
}
