import type * as z from 'zod';

/** Something that a stage finds out about a trial. A bundle checks it by its shape, and can withhold its text. */
export interface Fact<T = unknown> {
  shape: z.ZodType<T>;
  /** What stands for it in a bundle that withholds texts. */
  withheld(value: T): T | undefined;
}

/** A fact that holds no text of a vendor, a model or a query. */
export function figure<T>(shape: z.ZodType<T>): Fact<T> {
  return { shape, withheld: (value) => value };
}

/** A fact that holds such text. It is withheld whole, unless `standIn` keeps what the figures need of it. */
export function holdingText<T>(shape: z.ZodType<T>, standIn: (value: T) => T | undefined = () => undefined): Fact<T> {
  return { shape, withheld: standIn };
}

/** The fields that declared facts add to a trial's `facts`. */
export type FactsOf<Declared> = { [Name in keyof Declared]?: Declared[Name] extends Fact<infer T> ? T : never };

/** The fields that shapes add to a trial's `detail`, or to the settings. */
export type FieldsOf<Shapes extends z.ZodRawShape> = z.output<z.ZodObject<Shapes>>;

/** One object made of shapes that several folders declare. The compiler knows its type only through their declarations. */
export function composedOf<T>(make: (shape: z.ZodRawShape) => z.ZodObject, shapes: z.ZodRawShape[]): Composed<T> {
  return make(Object.assign({}, ...shapes)) as Composed<T>;
}
export type Composed<T> = z.ZodObject & z.ZodType<T>;

export const WITHHELD = '[withheld]';

/** Where a figure depends on two pages being the same, both get the same stand-in. */
export const addressFor = (hash: string): string => `https://withheld.invalid/${hash}`;
