import type { ProtocolName } from '../core/run.js';
import type { Setup } from '../engine/session.js';
import type { Stage } from '../engine/stage.js';
import type { OpenTrial, Outcome } from '../engine/trial.js';

/** A method of testing, composed of shared stages. */
export interface Protocol {
  name: ProtocolName;
  /** The stages that `trial` uses, and those that follow it for a whole query. */
  stages: Stage[];
  /** The name of the metric that the verdict rests on. */
  headline(setup: Setup): string;
  trial(trial: OpenTrial): Promise<Outcome>;
}
