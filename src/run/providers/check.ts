import type { Config } from '../../config/config.js';
import { chosenProviders } from '../../config/inputs.js';
import type { ProviderEntry } from '../../config/providers.js';
import type { Place } from '../../config/source.js';
import { InputError, Pending } from '../../core/errors.js';
import { paidUsd, RUN_SCOPE } from '../../core/exchange.js';
import type { Hit } from '../../core/hit.js';
import type { Query } from '../../core/query.js';
import type { Controls } from '../../engine/controls.js';
import { isApproved } from '../../engine/controls.js';
import { totalCalls } from '../../engine/plan.js';
import { closeProviders, openProvider, type RunProvider } from '../../engine/providers.js';
import { search, searchCall } from '../../engine/search.js';
import type { Session } from '../../engine/session.js';
import { withToolSession } from '../../engine/tool-session.js';
import { loadConfig } from '../../protocols/composed.js';
import { withStore } from '../../store/store.js';

export interface CheckOptions extends Place, Controls {
  only: string[];
  query?: string;
}

/** What one provider gave for one query. */
export interface ProviderCheck {
  name: string;
  /** `answered`, `empty`, `skipped`, `not_set_up`, or the kind of failure. */
  outcome: string;
  ok: boolean;
  message?: string;
  hits: Hit[];
  latency_ms: number | null;
  cost_usd: number | null;
  credits?: number;
}

/** Short enough for engines that want every word to match, and about a company that any news index knows. */
const PROBE: Query = { id: 'check', query: 'Microsoft acquisition', company_domain: 'microsoft.com' };

function unasked(name: string, outcome: string, message: string): ProviderCheck {
  return { name, outcome, ok: outcome === 'skipped', message, hits: [], latency_ms: null, cost_usd: 0 };
}

async function tryToOpen(config: Config, entry: ProviderEntry, row: Query): Promise<RunProvider | ProviderCheck> {
  const { kind, spec } = entry;
  const { results } = config.settings;
  try {
    if (!kind.create(spec, { folder: config.folder, env: config.env, results }).search)
      return unasked(spec.name, 'skipped', 'It writes whole answers, which cost too much to buy as a check.');
    return await openProvider(config, entry, [row]);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return unasked(spec.name, 'not_set_up', error.message);
  }
}

async function ask(session: Session, provider: RunProvider, row: Query): Promise<ProviderCheck> {
  const { name } = provider;
  const call = { ...searchCall(session, provider, row, row.query, 'search'), retries: 0 };
  try {
    const { reading, attempt } = await session.ledger.call({ ...RUN_SCOPE, queryId: row.id, provider: name }, call);
    if (!reading.ok) return { ...unasked(name, reading.failure.kind, reading.failure.message), cost_usd: null };
    const { value, cost } = reading;
    const outcome = value.hits.length > 0 ? 'answered' : 'empty';
    const spent = { latency_ms: attempt.latencyMs, cost_usd: paidUsd(cost), credits: cost.credits };
    return { name, outcome, ok: true, hits: value.hits, ...spent };
  } catch (error) {
    if (!(error instanceof Pending)) throw error;
    return unasked(name, error.reason, error.message);
  }
}

/** Spends one query on each provider that a run would use. Null if the plan is not approved. */
export async function checkProviders(options: CheckOptions): Promise<ProviderCheck[] | null> {
  const config = await loadConfig(options);
  const row = { ...PROBE, query: options.query ?? PROBE.query };
  const entries = chosenProviders(config, options.only, [row]);
  const opened = await Promise.all(entries.map((entry) => tryToOpen(config, entry, row)));
  const providers = opened.filter((item) => 'api' in item);
  try {
    const setup = { config, queries: [row], providers, live: true };
    const estimates = providers.flatMap((provider) => search.estimate?.(setup, provider, row) ?? []);
    const size = { continues: null, protocol: 'retrieval', queries: 1, trials: providers.length, warnings: [] };
    const plan = { ...size, ...totalCalls(estimates, config.settings.budget_usd) };
    if (!(await isApproved(plan, options))) return null;
    return await withStore(config.store, { create: true }, (store) =>
      withToolSession(store, setup, options, (session) =>
        Promise.all(opened.map((item) => ('api' in item ? ask(session, item, row) : item))),
      ),
    );
  } finally {
    await closeProviders(providers);
  }
}
