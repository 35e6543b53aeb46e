import type { AnsweredBy } from '../config/registry.js';
import type { ProtocolName } from '../core/run.js';
import type { Outcome } from '../core/trial.js';
import type { Setup } from '../engine/session.js';
import type { Stage } from '../engine/stage.js';
import type { Findings, OpenTrial, StageTrial } from '../engine/trial.js';
import type { Feature } from '../features/feature.js';
import * as listed from './features.js';

export const FEATURES: Feature[] = Object.values(listed).sort((a, b) => (a.order ?? 50) - (b.order ?? 50));

/** A method of testing, composed of the features' stages. */
export interface Protocol {
  name: ProtocolName;
  answeredBy: AnsweredBy;
  stages: Stage[];
  /** The name of the metric that the verdict rests on. */
  headline(setup: Setup): string;
  trial(trial: OpenTrial): Promise<Outcome>;
}

type AnyStage = Stage & { run?(trial: StageTrial, ...args: never[]): Promise<Findings & { value?: unknown }> };

/** The stages that work on a trial, as functions that note their findings on it and give their values. */
type Steps<Stages> = {
  [Name in keyof Stages]: Stages[Name] extends { run(trial: StageTrial, ...args: infer Args): Promise<infer Found> }
    ? (...args: Args) => Promise<Found extends { value: infer Value } ? Value : undefined>
    : never;
};

interface Definition<Stages> extends Omit<Protocol, 'stages' | 'trial'> {
  stages: Stages;
  /** It can run only the stages that it has listed, so each is also described, planned and checked. */
  trial(steps: Steps<Stages>, trial: StageTrial): Promise<Outcome>;
}

async function runStep(trial: OpenTrial, stage: AnyStage, args: never[]): Promise<unknown> {
  const found = (await stage.run?.(trial, ...args)) ?? {};
  const { store, scoringId } = trial.session;
  trial.note(found);
  if (found.keep && scoringId !== null) await store.trials.save(scoringId, trial.close());
  return found.value;
}

/** The stages that features add to every protocol follow its own. */
export function defineProtocol<Stages extends Record<string, AnyStage>>(definition: Definition<Stages>): Protocol {
  const own = Object.entries(definition.stages);
  const added = FEATURES.flatMap(({ stage }) => stage ?? []);
  return {
    ...definition,
    stages: [...Object.values(definition.stages), ...added],
    headline: (setup) => added.map((stage) => stage.headline?.(setup)).find(Boolean) ?? definition.headline(setup),
    async trial(trial) {
      const steps = own.map(([name, stage]) => [name, (...args: never[]) => runStep(trial, stage, args)]);
      const outcome = await definition.trial(Object.fromEntries(steps), trial);
      for (const stage of added) await runStep(trial, stage, []);
      return outcome;
    },
  };
}
