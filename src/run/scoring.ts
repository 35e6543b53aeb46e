import { evidenceSettings } from '../config/design.js';
import { CORRECTIONS, correctionsSince } from '../core/corrections.js';
import { newId } from '../core/ids.js';
import { digest } from '../core/json.js';
import { VERSION } from '../core/package.js';
import type { ProviderRecord, Recipe, RunDesign, Scoring } from '../core/run.js';
import type { Setup } from '../engine/session.js';
import { type Description, together } from '../engine/stage.js';
import type { Protocol } from '../protocols/protocol.js';
import type { Job } from './plan.js';
import { readingOf } from './reading.js';
import { changedSettings, recipeOf } from './recipe.js';

export type Described = Required<Description> & { recipe: Recipe };

type Draft = Pick<Job, 'run' | 'setup' | 'protocol' | 'set' | 'retriesErrors'> & Pick<Scoring, 'retired'>;

/** What all the protocol's stages say about this setup. */
export async function describeStages(protocol: Protocol, setup: Setup): Promise<Described> {
  const { config } = setup;
  let all = together({ evidence: changedSettings(config, 'evidence'), method: changedSettings(config, 'scores') });
  for (const stage of protocol.stages) all = together(all, await stage.describe?.(setup));
  return { ...all, recipe: recipeOf(setup, all) };
}

export function runIdentity(design: RunDesign, { queries, providers }: Setup): string {
  return digest({
    ...evidenceSettings(design),
    queries: digest(
      queries
        .map(({ id, query }) => `${id}\n${query}`)
        .sort()
        .join('\0'),
    ),
    providers: providers.map(({ name, record }) => `${name}\n${record.identity}`).sort(),
  });
}

export function seriesOf(
  design: RunDesign,
  { setVersion, retired = {} }: Pick<Scoring, 'setVersion' | 'retired'>,
  { method, texts }: Description,
): string {
  const queries = digest(
    design.queryIds
      .filter((id) => !Object.hasOwn(retired, id))
      .sort()
      .join('\n'),
  );
  return digest(
    { ...evidenceSettings(design), reportRepeats: design.reportRepeats, setVersion, queries, method, texts },
    12,
  );
}

/** A scoring of the run as set up: `latest` again, if that is unfinished and reads the evidence the same way. */
export function scoringFor(draft: Draft, { method, texts, recipe }: Described, latest?: Scoring): Scoring {
  const { run, setup, protocol, set, retriesErrors, retired } = draft;
  const series = seriesOf(run.design, { setVersion: set.version, retired }, { method, texts });
  const providers = setup.providers.map(({ record }) => record);
  const readings = (records: ProviderRecord[]): string => digest(records.map(readingOf).sort());
  if (
    latest &&
    !latest.complete &&
    !retriesErrors &&
    correctionsSince(latest.corrections).every(({ trials, scoring }) => !trials && !scoring) &&
    latest.series === series &&
    digest(latest.recipe ?? {}) === digest(recipe) &&
    readings(latest.providers) === readings(providers)
  ) {
    return { ...latest, providers };
  }
  return {
    id: newId(),
    runId: run.id,
    number: (latest?.number ?? 0) + 1,
    series,
    setVersion: set.version,
    createdAt: new Date().toISOString(),
    complete: false,
    headline: protocol.headline(setup),
    providers,
    // A provider that can be called runs its race anew; one that cannot has only the evidence up to its stop.
    // A race of `tune` that has ended stands, since its winner was fixed before the confirming queries were seen.
    stops: (latest?.stops ?? []).filter(
      (stop) =>
        (latest?.race && stop.through <= (run.design.tuning?.raced ?? 0)) ||
        setup.providers.some(({ name, live }) => name === stop.provider && !live),
    ),
    ...(latest?.race && { race: latest.race }),
    retired,
    method,
    texts,
    recipe,
    versions: { searchproof: VERSION, node: process.versions.node },
    corrections: CORRECTIONS.length,
  };
}
