import * as z from 'zod';

/** What a setting can change, beside the report: the evidence (a new run), or the scores (a new series). */
export interface Effect {
  affects: 'evidence' | 'scores';
  /** A stage's `describe` says when it matters. Otherwise it is recorded whenever it is not at its default. */
  described?: boolean;
  /** False if it names a file or a program, or can hold a key. A bundle can then never set it. */
  portable?: boolean;
}

const effects = z.registry<Effect>();

/** Declares on a setting's schema what it changes. One with no declaration changes neither a run nor a series. */
export function affecting<Schema extends z.ZodType>(
  affects: Effect['affects'],
  schema: Schema,
  more: Omit<Effect, 'affects'> = {},
): Schema {
  effects.add(schema, { affects, ...more });
  return schema;
}

/** The settings among these that have an effect, each with its default. */
export function effectsOf(shape: z.ZodRawShape): ({ name: string; usual: unknown } & Effect)[] {
  return Object.entries(shape).flatMap(([name, schema]) => {
    const effect = effects.get(schema);
    return effect ? { name, usual: z.safeParse(schema, undefined).data, ...effect } : [];
  });
}
