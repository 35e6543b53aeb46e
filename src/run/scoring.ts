import type { Config } from '../config/config.js';
import { newId } from '../core/ids.js';
import { digest } from '../core/json.js';
import { VERSION } from '../core/package.js';
import type { ProviderRecord, Run, RunDesign, Scoring } from '../core/run.js';
import type { Protocol } from '../protocols/protocol.js';
import type { Setup } from '../stages/session.js';
import type { Description } from '../stages/stage.js';

/** What all the protocol's stages say about this setup. */
export async function describeStages(protocol: Protocol, setup: Setup): Promise<Required<Description>> {
  const all: Required<Description> = { evidence: {}, method: {}, texts: {}, warnings: [] };
  for (const stage of protocol.stages) {
    const { evidence, method, texts, warnings = [] } = (await stage.describe?.(setup)) ?? {};
    Object.assign(all.evidence, evidence);
    Object.assign(all.method, method);
    Object.assign(all.texts, texts);
    all.warnings.push(...warnings);
  }
  return all;
}

/** The settings of a run that change its evidence, under the names that the user knows. */
export function evidenceSettings(design: RunDesign): Record<string, unknown> {
  const { protocol, results, repeats, timeoutSeconds, retries, regions, stages } = design;
  return { protocol, results, repeats, timeout_seconds: timeoutSeconds, retries, regions, ...stages };
}

export function runIdentity(design: RunDesign, { queries, contenders }: Setup): string {
  return digest({
    ...evidenceSettings(design),
    queries: digest(
      queries
        .map(({ id, query }) => `${id}\n${query}`)
        .sort()
        .join('\0'),
    ),
    providers: contenders.map(({ name, record }) => `${name}\n${record.identity}`).sort(),
  });
}

/** What of a provider's row changes how its stored trials come out. */
function readingOf({ name, identity, price, configuration }: ProviderRecord): unknown {
  return { name, identity, price: price?.usdPer1k, hits: configuration.hits };
}

/** A scoring of the run as set up: `latest` again, if that is unfinished and reads the evidence the same way. */
export function scoringFor(
  { run, setup, protocol, setVersion }: { run: Run; setup: Setup; protocol: Protocol; setVersion: string },
  { method, texts }: Required<Description>,
  latest?: Scoring,
): Scoring {
  const { design } = run;
  const queries = digest([...design.queryIds].sort().join('\n'));
  const series = digest(
    { ...evidenceSettings(design), reportRepeats: design.reportRepeats, setVersion, queries, method, texts },
    12,
  );
  const providers = setup.contenders.map(({ record }) => record);
  const readings = (records: ProviderRecord[]): string =>
    digest(records.map((record) => digest(readingOf(record))).sort());
  if (latest && !latest.complete && latest.series === series && readings(latest.providers) === readings(providers)) {
    return { ...latest, providers };
  }
  return {
    id: newId(),
    runId: run.id,
    number: (latest?.number ?? 0) + 1,
    series,
    setVersion,
    createdAt: new Date().toISOString(),
    complete: false,
    headline: protocol.headline(setup),
    providers,
    method,
    texts,
    versions: { searchproof: VERSION, node: process.versions.node },
  };
}

export function designOf(
  { settings }: Config,
  rest: Pick<RunDesign, 'protocol' | 'queryIds' | 'leftOut' | 'stages'>,
): RunDesign {
  const { results, repeats, report_repeats, timeout_seconds, retries, seed, region = null } = settings;
  return {
    results,
    repeats,
    reportRepeats: report_repeats,
    timeoutSeconds: timeout_seconds,
    retries,
    seed,
    region,
    regions: [''],
    ...rest,
  };
}
