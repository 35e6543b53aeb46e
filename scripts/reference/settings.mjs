// The lists of docs/settings.md, from the schemas that check searchproof.yaml.
import * as z from 'zod';
import { modelEntry } from '../../src/config/models.js';
import { providerSchema } from '../../src/config/providers.js';
import { ROW_SETTINGS } from '../../src/config/row-settings.js';
import { settingsSchema } from '../../src/config/schema.js';
import { REGISTRY } from '../../src/protocols/composed.js';
import { PROVIDER_KINDS } from '../../src/providers/kinds.js';
import { code, item, section } from './markdown.mjs';

/** The keys of a setting that is a group. A model's keys have a list of their own. */
function shapeOf(schema) {
  if (schema === modelEntry) return {};
  if (schema instanceof z.ZodObject) return schema.shape;
  if (schema instanceof z.ZodPipe) return shapeOf(schema.out);
  if (schema instanceof z.ZodUnion) return Object.assign({}, ...schema.options.map(shapeOf));
  return schema.unwrap ? shapeOf(schema.unwrap()) : {};
}

function defaultOf(schema) {
  const { data } = z.safeParse(schema, undefined);
  if (Array.isArray(data)) return data.length > 0 ? `[${data.join(', ')}]` : undefined;
  if (typeof data !== 'object') return data;
  const pairs = Object.entries(data).map((pair) => pair.join(': '));
  return pairs.length > 0 ? `{${pairs.join(', ')}}` : undefined;
}

/** A group whose keys describe themselves is listed key by key. */
function itemsOf(entries, above = '') {
  return entries.flatMap(([key, schema]) => {
    const name = `${above}${key}`;
    const inner = Object.entries(shapeOf(schema));
    if (!inner.some(([, { description }]) => description)) return item(name, schema.description, defaultOf(schema));
    const hasShortForm = schema.unwrap() instanceof z.ZodUnion;
    return [...(hasShortForm ? [item(name, schema.description)] : []), ...itemsOf(inner, `${name}.`)];
  });
}

/** The keys that only some kinds of provider take. Kinds that take the same ones share a list. */
function kindSections() {
  const users = new Map();
  for (const { use, settings } of PROVIDER_KINDS)
    for (const line of itemsOf(Object.entries(settings))) users.set(line, [...(users.get(line) ?? []), code(use)]);
  const lists = new Map();
  for (const [line, uses] of users) {
    const title = uses.join(', ');
    lists.set(title, [...(lists.get(title) ?? []), line]);
  }
  return [...lists].map(([title, lines]) => section(`### ${title}`, lines));
}

export function settingsReference() {
  const common = Object.entries(providerSchema({ settings: {} }).shape).filter(([key]) => !ROW_SETTINGS.includes(key));
  return [
    section('## The run', itemsOf(Object.entries(settingsSchema(REGISTRY).shape))),
    section('## A model', itemsOf(Object.entries(modelEntry.out.shape))),
    section('## A provider', itemsOf(common)),
    `A provider can also set its own ${ROW_SETTINGS.map(code).join(', ')}.`,
    ...kindSections(),
  ].join('\n\n');
}
