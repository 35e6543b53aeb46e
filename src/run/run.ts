import { type Config, loadConfig } from '../config/config.js';
import type { Place } from '../config/source.js';
import { InputError } from '../core/errors.js';
import { newRunId } from '../core/ids.js';
import { canonicalJson } from '../core/json.js';
import type { Run, RunDesign } from '../core/run.js';
import { chooseProtocol, protocolNamed } from '../protocols/choose.js';
import { adviseOn } from '../queries/advice.js';
import { loadQuerySet } from '../queries/load.js';
import { selectQueries } from '../queries/select.js';
import { buildReport } from '../report/build.js';
import type { Report } from '../report/types.js';
import { allOpen, closeContenders, openContender, storedEntry } from '../stages/contenders.js';
import type { Setup } from '../stages/session.js';
import { type Store, withStore } from '../store/store.js';
import { chosenProviders, queryFile } from './inputs.js';
import { type Controls, perform } from './perform.js';
import type { Plan } from './plan.js';
import { describeStages, designOf, evidenceSettings, runIdentity, scoringFor } from './scoring.js';
import { queriesOfRun, withDesign } from './stored.js';

export interface RunOptions extends Place, Controls {
  /** The query file, in place of the `queries` setting. */
  queries?: string;
  /** Which column of that file holds each field, as in `{ query: 'Prompt' }`. */
  map?: Record<string, string>;
  /** Send again the research jobs whose first submit had an unknown outcome. They may then be billed twice. */
  resubmit?: boolean;
  /** Ask a seeded sample of this many queries. */
  limit?: number;
  /** Keep the rows that match, each written `field=value`. */
  where?: string[];
  /** The names of the providers to use. By default, all. */
  only?: string[];
  /** Start a new run, although the same one is unfinished. */
  new?: boolean;
  /** The id of a run to add to. */
  continue?: string;
  /** Ask again where a provider ended in an error. The report discloses it. */
  retryErrors?: boolean;
  /** Only make the plan. */
  dryRun?: boolean;
}

export interface RunResult {
  plan: Plan;
  /** Null if the plan was not approved, or in a dry run. */
  report: Report | null;
}

/** Starts a run, or goes on with the unfinished one that has the same identity. */
async function startOrResume(store: Store, config: Config, options: RunOptions): Promise<RunResult> {
  const file = queryFile(config, options.queries);
  if (file === undefined)
    throw new InputError(
      'There are no queries. Name a file, as in "searchproof run queries.jsonl", or set "queries" in searchproof.yaml.',
    );
  const loaded = await loadQuerySet(file, { map: { ...config.settings.map, ...options.map } });
  const now = new Date();
  const { queries, leftOut } = selectQueries(loaded.set.queries, {
    ...options,
    seed: config.settings.seed,
    today: now.toISOString().slice(0, 10),
  });
  const protocol = chooseProtocol(config, queries);
  const entries = chosenProviders(config, options.only);
  if (entries.length === 0)
    throw new InputError('There are no providers. List some under "providers" in searchproof.yaml.');

  const contenders = await allOpen(entries.map((entry) => openContender(config, entry, queries)));
  try {
    const setup: Setup = {
      config: { ...config, settings: { ...config.settings, protocol: protocol.name } },
      queries,
      contenders,
      live: true,
    };
    const described = await describeStages(protocol, setup);
    const design = designOf(config, {
      protocol: protocol.name,
      queryIds: queries.map(({ id }) => id),
      leftOut,
      stages: described.evidence,
    });
    const identity = runIdentity(design, setup);

    const work = async (): Promise<RunResult> => {
      const [same] = options.new ? [] : await store.runs.list({ identity });
      const latest = same && (await store.runs.latestScoring(same.id));
      const resumed = options.retryErrors || latest?.complete === false ? same : undefined;
      if (options.retryErrors && !resumed)
        throw new InputError(
          '--retry-errors found no earlier run with these queries and settings. Name one with --continue RUN.',
        );
      const run: Run = resumed ?? {
        id: newRunId(now),
        kind: 'comparison',
        identity,
        createdAt: now.toISOString(),
        design,
      };
      const before = resumed && latest && { ...latest, complete: latest.complete || options.retryErrors === true };
      const ordered = { ...setup, queries: resumed ? queriesOfRun(run, loaded.set) : queries };
      const scoring = scoringFor({ run, setup, protocol, setVersion: loaded.set.version }, described, before);
      const warnings = [
        ...loaded.warnings,
        ...adviseOn(loaded.set.queries, queries, now.toISOString().slice(0, 10)),
        ...described.warnings,
      ];
      const job = {
        setup: ordered,
        protocol,
        run,
        scoring,
        isNew: !resumed,
        retriesErrors: options.retryErrors === true,
        resubmits: options.resubmit === true,
        warnings,
      };
      return store.exclusively(run.id, async () => finish(store, run, await perform(store, job, loaded.set, options)));
    };
    return await (options.new ? work() : store.exclusively(identity, work));
  } finally {
    await closeContenders(contenders);
  }
}

function requireSameEvidence(run: Run, today: RunDesign): void {
  const [was, is] = [evidenceSettings(run.design), evidenceSettings(today)];
  const changed = Object.keys({ ...was, ...is }).filter((name) => canonicalJson(was[name]) !== canonicalJson(is[name]));
  if (changed.length === 0) return;
  const changes = changed.map((name) => `${name} was ${JSON.stringify(was[name])} and is ${JSON.stringify(is[name])}`);
  throw new InputError(
    `Run ${run.id} was made with other settings: ${changes.join('; ')}. Restore them, or start a new run.`,
  );
}

/** Adds providers to a stored run, or retries its errors. Its own providers stay, whether or not the settings still list them. */
async function continueRun(store: Store, today: Config, stored: Run, options: RunOptions): Promise<RunResult> {
  if (options.new || options.limit !== undefined || options.where?.length) {
    throw new InputError("--continue asks the run's own queries, so it does not go with --new, --limit or --where.");
  }
  const latest = await store.runs.latestScoring(stored.id);
  const asked = await store.sets.get(latest.setVersion);
  const config = withDesign(today, stored.design);
  const file = queryFile(today, options.queries);
  const set =
    file === undefined ? asked : (await loadQuerySet(file, { map: { ...config.settings.map, ...options.map } })).set;
  const queries = queriesOfRun(stored, asked, set);
  const protocol = protocolNamed(stored.design.protocol);
  const entries = chosenProviders(config, options.only);
  const absent = latest.providers.filter(({ name }) => !entries.some(({ spec }) => spec.name === name));

  const contenders = await allOpen([
    ...absent.map((record) => openContender(config, storedEntry(record), queries, record)),
    ...entries.map((entry) => openContender(config, entry, queries)),
  ]);
  try {
    const altered = contenders.find(({ record }) =>
      latest.providers.some(({ name, identity }) => name === record.name && identity !== record.identity),
    );
    if (altered)
      throw new InputError(
        `Provider "${altered.name}" is not set up as it was in run ${stored.id}. Restore it, or give the new setup another name.`,
      );
    const setup: Setup = { config, queries, contenders, live: true };
    const described = await describeStages(protocol, setup);
    const { queryIds, leftOut } = stored.design;
    requireSameEvidence(
      stored,
      designOf(today, {
        queryIds,
        leftOut,
        protocol: today.settings.protocol ?? protocol.name,
        stages: described.evidence,
      }),
    );
    const run = { ...stored, identity: runIdentity(stored.design, setup) };
    const before = { ...latest, complete: latest.complete || options.retryErrors === true };
    const scoring = scoringFor({ run, setup, protocol, setVersion: set.version }, described, before);
    const job = {
      setup,
      protocol,
      run,
      scoring,
      isNew: false,
      retriesErrors: options.retryErrors === true,
      resubmits: options.resubmit === true,
      warnings: described.warnings,
    };
    return await finish(store, run, await perform(store, job, set, options));
  } finally {
    await closeContenders(contenders);
  }
}

export async function finish(
  store: Store,
  run: Run,
  { plan, approved }: { plan: Plan; approved: boolean },
): Promise<RunResult> {
  return { plan, report: approved ? await buildReport(store, run) : null };
}

/** Asks every provider the same queries, judges the results and gives the report. */
export async function run(options: RunOptions = {}): Promise<RunResult> {
  const config = await loadConfig(options);
  const approve = async (plan: Plan): Promise<boolean> =>
    ((await options.approve?.(plan)) ?? !plan.paid) && !options.dryRun;
  const controlled = { ...options, approve };
  return withStore(config.store, { create: !options.dryRun && options.continue === undefined }, async (store) => {
    if (options.continue === undefined) return startOrResume(store, config, controlled);
    const stored = await store.runs.find(options.continue);
    return store.exclusively(stored.id, () => continueRun(store, config, stored, controlled));
  });
}
