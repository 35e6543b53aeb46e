import * as z from 'zod';
import { isObject, type JsonObject } from '../core/json.js';
import { modelEntry } from './models.js';
import { whole } from './values.js';

const inPlace = (name: string): string => `For this row, in place of the run's ${name}.`;

/** The run's settings that one row of `providers` can set for itself. */
export const rowSettings = {
  results: whole(1, 1000).optional().describe(inPlace('results')),
  read_results: whole(1, 1000).optional().describe(inPlace('read_results')),
  max_hit_characters: whole(100, 1_000_000).optional().describe(inPlace('max_hit_characters')),
  max_tool_calls: whole(1, 1000).optional().describe(inPlace('max_tool_calls')),
  tools: z.array(z.string()).optional().describe(inPlace('tools')),
  answer_model: modelEntry.optional().describe(inPlace('models.answer')),
};

export const rowSchema = z.object(rowSettings);
export type RowSettings = z.output<typeof rowSchema>;
export type RowSetting = keyof RowSettings;

export const ROW_SETTINGS: RowSetting[] = rowSchema.keyof().options;

/** A row's settings without those of its model that change no request. */
export function withoutModelTerms(row: JsonObject): JsonObject {
  if (!isObject(row.answer_model)) return row;
  const sent = Object.entries(row.answer_model).filter(([key]) => !/^(usd_|api_key|rate_|concurrency)/.test(key));
  return { ...row, answer_model: Object.fromEntries(sent) };
}

/** A value of a setting, as a name or a table shows it. */
export function valueWords(value: unknown): string {
  if (Array.isArray(value)) return value.map(valueWords).join('+') || 'none';
  if (!isObject(value)) return String(value);
  if (typeof value.use === 'string')
    return [value.use, value.model, value.reasoning_effort].filter((part) => part !== undefined).join(':');
  return (
    Object.entries(value)
      .map(([key, inner]) => `${key}=${valueWords(inner)}`)
      .join('+') || 'none'
  );
}
