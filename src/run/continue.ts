import type { Config } from '../config/config.js';
import { designOf, evidenceSettings, withDesign } from '../config/design.js';
import { continuedProviders } from '../config/inputs.js';
import { InputError } from '../core/errors.js';
import { canonicalJson } from '../core/json.js';
import type { Run, RunDesign, Scoring } from '../core/run.js';
import { formerDefault, hadModelsOf } from '../engine/models/models.js';
import { keepingPrompts } from '../engine/models/prompts.js';
import { openProvider, type RunProvider, storedEntry, withProviders } from '../engine/providers.js';
import type { Setup } from '../engine/session.js';
import { protocolNamed } from '../protocols/choose.js';
import { requireMeaningfulRows } from '../protocols/row-settings.js';
import type { LoadedSet } from '../queries/load.js';
import type { Store } from '../store/store.js';
import { extended, sparing } from './extend.js';
import type { RunOptions } from './options.js';
import { perform, type RunResult, type Venue } from './perform.js';
import { describeStages, runIdentity, scoringFor } from './scoring.js';
import { queriesOfRun, retiredByNamed } from './stored.js';

function requireSameEvidence(run: Run, today: RunDesign): void {
  const [was, is] = [evidenceSettings(run.design), evidenceSettings(today)];
  const changed = Object.keys({ ...was, ...is }).filter((name) => canonicalJson(was[name]) !== canonicalJson(is[name]));
  if (changed.length === 0) return;
  const changes = changed.map(
    (name) => `${name} was ${JSON.stringify(was[name] ?? null)} and is ${JSON.stringify(is[name] ?? null)}`,
  );
  throw new InputError(
    `Run ${run.id} was made with other settings: ${changes.join('; ')}. Restore them, or start a new run.`,
  );
}

export function requireSameProviders({ providers, runId }: Scoring, today: RunProvider[]): void {
  const altered = today.find(({ record }) =>
    providers.some(({ name, identity }) => name === record.name && identity !== record.identity),
  );
  if (altered)
    throw new InputError(
      `Provider "${altered.name}" is not set up as it was in run ${runId}. Restore it, or give the new setup another name.`,
    );
}

/** Adds providers or queries to a stored run, or retries its errors. Its own providers stay, whether or not the settings still list them. */
export async function continueRun(
  store: Store,
  today: Config,
  stored: Run,
  given: LoadedSet | undefined,
  options: RunOptions,
  venue?: Venue,
): Promise<RunResult> {
  if (options.new) throw new InputError('--continue adds to a run, so it does not go with --new.');
  const latest = await store.runs.latestScoring(stored.id);
  const asked = await store.sets.get(latest.setVersion);
  const set = given?.set ?? asked;
  const retired = await retiredByNamed(store, stored, set);
  const now = new Date();
  const { run: grown, warnings } = extended(stored, asked, set, options, now);
  const queries = queriesOfRun(grown, set, { createdAt: now.toISOString(), retired });
  const former = formerDefault(today);
  const config = keepingPrompts(
    withDesign(former && hadModelsOf(former, latest) ? former : today, stored.design),
    latest,
  );
  const protocol = protocolNamed(stored.design.protocol);
  const entries = continuedProviders(config, options.only, queries, latest.providers);
  requireMeaningfulRows(protocol.name, config, entries);
  const absent = latest.providers.filter(({ name }) => !entries.some(({ spec }) => spec.name === name));

  const opening = [
    ...absent.map((record) => openProvider(config, storedEntry(record), queries, record)),
    ...entries.map((entry) => openProvider(config, entry, queries)),
  ];
  return withProviders(opening, async (providers) => {
    requireSameProviders(latest, providers);
    const setup: Setup = { config, queries, providers, live: true };
    const described = await describeStages(protocol, setup);
    const { queryIds, leftOut, tuning } = stored.design;
    requireSameEvidence(
      stored,
      designOf(tuning ? { ...today, settings: { ...today.settings, stop_when_decided: false } } : today, {
        tuning,
        queryIds,
        leftOut,
        protocol: today.settings.protocol ?? protocol.name,
        stages: described.evidence,
      }),
    );
    const run = { ...grown, identity: runIdentity(grown.design, setup) };
    const draft = { setup, protocol, run, set, retired, retriesErrors: options.retryErrors === true };
    const scoring = scoringFor(draft, described, latest);
    const job = {
      ...draft,
      scoring: grown === stored ? scoring : sparing(scoring, absent, queryIds.length),
      isNew: false,
      resubmits: options.resubmit,
      warnings: [...(given?.warnings ?? []), ...described.warnings, ...warnings],
    };
    return perform(store, job, options, venue);
  });
}
