import type { Config } from '../config/config.js';
import { designOf, withDesign } from '../config/design.js';
import { chosenProviders } from '../config/inputs.js';
import { InputError } from '../core/errors.js';
import { newRunId } from '../core/ids.js';
import type { Run, RunDesign } from '../core/run.js';
import { formerDefault, hadModelsOf } from '../engine/models/models.js';
import { keepingPrompts } from '../engine/models/prompts.js';
import { openProvider, withProviders } from '../engine/providers.js';
import type { Setup } from '../engine/session.js';
import { affordRace, orderForRace, tuningOf } from '../features/tuning/race/prepare.js';
import { chooseProtocol, idleAgent } from '../protocols/choose.js';
import { requireMeaningfulRows, searchesOnce } from '../protocols/row-settings.js';
import { adviseOn } from '../queries/advice.js';
import type { LoadedSet } from '../queries/load.js';
import { selectQueries } from '../queries/select.js';
import { isRelative } from '../report/catalog.js';
import type { Store } from '../store/store.js';
import { cheaperWay } from './cheaper.js';
import type { PreparedOptions, RunOptions } from './options.js';
import { perform, type RunResult, type Venue } from './perform.js';
import { type Described, describeStages, runIdentity, scoringFor } from './scoring.js';
import { queriesOfRun } from './stored.js';

interface Draft {
  setup: Setup;
  described: Described;
  design: RunDesign;
  identity: string;
}

/** The draft that goes on with a run whose model was the default of an earlier release, if this command began one. */
async function withFormerDefault(
  store: Store,
  config: Config,
  options: RunOptions,
  draftWith: (config: Config) => Promise<Draft>,
): Promise<Draft | undefined> {
  const former = options.new ? undefined : formerDefault(config);
  if (!former) return undefined;
  const draft = await draftWith(former);
  const [same] = await store.runs.list({ identity: draft.identity });
  const latest = same && (await store.runs.latestScoring(same.id));
  return latest && (options.retryErrors || !latest.complete) && hadModelsOf(former, latest) ? draft : undefined;
}

/** Starts a run, or goes on with the unfinished one that has the same identity. */
export async function startRun(
  store: Store,
  given: Config,
  loaded: Pick<LoadedSet, 'set' | 'warnings'>,
  options: RunOptions & Pick<PreparedOptions, 'tune'>,
  venue?: Venue,
): Promise<RunResult> {
  const { set } = loaded;
  const now = new Date();
  const today = now.toISOString().slice(0, 10);
  const { queries: selected, leftOut } = selectQueries(set.queries, { ...options, seed: given.settings.seed, today });
  const protocol = chooseProtocol(given, selected);
  // A race has its own way to stop.
  const stops = given.settings.stop_when_decided && !options.tune;
  const config = { ...given, settings: { ...given.settings, protocol: protocol.name, stop_when_decided: stops } };
  const entries = chosenProviders(config, options.only, selected);
  requireMeaningfulRows(protocol.name, config, entries);
  const race = options.tune ? orderForRace(config, entries, selected) : undefined;
  const queries = race?.queries ?? selected;

  const opening = entries.map((entry) => openProvider(config, entry, queries));
  return withProviders(opening, async (providers) => {
    const tuning = race && tuningOf(providers, entries, race.raced, searchesOnce(protocol.name));
    const draftWith = async (config: Config): Promise<Draft> => {
      const setup: Setup = { config: tuning ? { ...config, tuning } : config, queries, providers, live: true };
      const described = await describeStages(protocol, setup);
      const design = designOf(config, {
        protocol: protocol.name,
        queryIds: queries.map(({ id }) => id),
        leftOut,
        stages: described.evidence,
        ...(tuning && { tuning }),
      });
      return { setup, described, design, identity: runIdentity(design, setup) };
    };
    const { setup, described, design, identity } =
      (await withFormerDefault(store, config, options, draftWith)) ?? (await draftWith(config));
    // Rows need no criteria where they are scored by their citations, or against each other.
    const needsNone = protocol.answeredBy === 'provider' || isRelative(protocol.headline(setup));
    const advice = adviseOn(set.queries, queries, today).filter(
      ({ code }) =>
        (!needsNone || !['no_criterion', 'no_unanswerable'].includes(code)) && !(race && code === 'detectable_gap'),
    );
    const warnings = [...loaded.warnings, ...advice, ...idleAgent(config, protocol), ...described.warnings];
    const { retryErrors: retriesErrors = false, resubmit: resubmits = false } = options;

    const work = async (): Promise<RunResult> => {
      const [same] = await store.runs.list({ identity });
      const scorings = same ? await store.runs.scorings(same.id) : [];
      const latest = scorings.at(-1);
      const resumed = !options.new && (retriesErrors || latest?.complete === false) ? same : undefined;
      if (retriesErrors && !resumed)
        throw new InputError(
          '--retry-errors found no earlier run with these queries and settings. Name one with --continue RUN.',
        );
      const run: Run = resumed ?? {
        id: newRunId(now),
        kind: 'comparison',
        identity,
        createdAt: now.toISOString(),
        design: {
          ...design,
          ...(options.where?.length ? { where: options.where } : {}),
          ...(options.map && { map: options.map }),
          earlierSetVersion: scorings[0]?.setVersion,
        },
      };
      const retired = resumed && latest?.retired;
      const stored = resumed && queriesOfRun(run, set, { createdAt: now.toISOString(), retired });
      const draft = {
        setup: stored
          ? { ...setup, config: keepingPrompts(withDesign(setup.config, run.design), latest), queries: stored }
          : setup,
        protocol,
        run,
        set,
        retired,
        retriesErrors,
      };
      const scoring = scoringFor(
        draft,
        resumed ? await describeStages(protocol, draft.setup) : described,
        resumed && latest,
      );
      if (!resumed && tuning) warnings.push(affordRace(setup, protocol.stages, entries, tuning));
      else if (!resumed && !options.new) warnings.push(...(await cheaperWay(store, run, setup, options)));
      return store.exclusively(run.id, () =>
        perform(store, { ...draft, scoring, isNew: !resumed, resubmits, warnings }, options, venue),
      );
    };
    return options.new ? work() : store.exclusively(identity, work);
  });
}
