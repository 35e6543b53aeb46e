import type * as z from 'zod';
import type { ConfigFeature } from '../config/registry.js';
import type { Fact } from '../core/facts.js';
import type { Stage, Step } from '../engine/stage.js';
import type { RenderFeature } from '../render/outline.js';
import type { DataFeature } from '../report/data.js';
import type { ReportPart } from '../report/part.js';

/**
 * All that one folder adds to the product. Its index exports this, and adds the types of its settings, facts and
 * report fields to the shared ones. Run identity, the method section and a bundle's checks follow from it.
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
}
