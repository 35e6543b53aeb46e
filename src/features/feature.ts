import type * as z from 'zod';
import type { ConfigFeature } from '../config/registry.js';
import type { Fact, FactsOf, FieldsOf } from '../core/facts.js';
import type { RunDesign, Scoring } from '../core/run.js';
import type { Stage, Step } from '../engine/stage.js';
import type { RenderFeature } from '../render/outline.js';
import type { DataFeature } from '../report/data.js';
import type { ReportPart } from '../report/part.js';

/**
 * All that one folder adds to the product. Its index exports this, and adds an entry to `Declared`.
 * Run identity, the method section and a bundle's checks follow from it.
 */
export interface Feature extends ConfigFeature, DataFeature, RenderFeature {
  /** Features amend a run's data and add to its report in this order, each seeing the earlier ones' work. By default 50. */
  order?: number;
  /** What its stages add to a trial's `facts`. */
  facts?: Record<string, Fact>;
  /** What they add to a trial's `detail`. A bundle that withholds texts has none of it. */
  detail?: z.ZodRawShape;
  /** A stage that follows every protocol's own. */
  stage?: Stage | Step;
  report?: ReportPart<object>;
  /** What `verify` must take on trust in such a run, if anything. */
  unverifiable?(design: RunDesign, scoring: Scoring): string | false;
}

/** By feature: the types of its `settings`, `facts`, `detail` and `report` fields. */
// biome-ignore lint/suspicious/noEmptyInterface: each feature's index adds its entry
export interface Declared {}

/** One of those parts, of all the features together. */
type All<Part extends string> = {
  [Name in keyof Declared]: Declared[Name] extends Record<Part, infer Own> ? (own: Own) => void : never;
}[keyof Declared] extends (all: infer Together) => void
  ? Together
  : never;

declare module '../config/schema.js' {
  interface Settings extends FieldsOf<All<'settings'>> {}
}
declare module '../core/trial.js' {
  interface TrialFacts extends FactsOf<All<'facts'>> {}
  interface TrialDetail extends Partial<FieldsOf<All<'detail'>>> {}
}
declare module '../report/types.js' {
  interface Report extends Partial<All<'report'>> {}
}
