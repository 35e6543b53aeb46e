import { setMaxListeners } from 'node:events';
import type { Config } from '../config/config.js';
import { memo, oncePer } from '../core/collections.js';
import { Pending } from '../core/errors.js';
import type { Query } from '../core/query.js';
import type { Warning } from '../core/run.js';
import { count, dollars, duration } from '../core/words.js';
import { HttpClient } from '../http/client.js';
import { Gate, type GateOptions } from '../http/gate.js';
import { LocalPacer, type Pacer } from '../http/pacer.js';
import type { Redactor } from '../http/redact.js';
import type { Store } from '../store/store.js';
import { type Budget, LocalBudget } from './budget.js';
import { Ledger } from './ledger.js';
import { type RunProvider, redactorFor } from './providers.js';

/** What is known before anything is spent. */
export interface Setup {
  /** For a stored run, the settings that it froze stand in place of today's. */
  config: Config;
  /** In their shuffled order. */
  queries: Query[];
  providers: RunProvider[];
  /** False in a rescore, which never calls a provider. */
  live: boolean;
}

export interface SessionOptions {
  store: Store;
  runId: string;
  /** Null for a command that scores no trials. */
  scoringId: string | null;
  /** This process has just made the run. */
  fresh?: boolean;
  /** Stops the work: no new call starts, and calls in flight get a moment to finish. */
  signal?: AbortSignal;
  onWarning?: (warning: Warning) => void;
  /** Limits that hold across processes, in place of this process's own. */
  shared?: { budget: Budget | null; pacer(group: string): Pacer };
}

const GRACE_MS = 2000;

/** One process's work on one run. It owns the connections and limits that the stages share. */
export class Session implements Setup {
  readonly config: Config;
  readonly queries: Query[];
  readonly providers: RunProvider[];
  readonly live: boolean;
  readonly store: Store;
  readonly runId: string;
  readonly scoringId: string | null;
  /** This process has just made the run. */
  readonly fresh: boolean;
  readonly http = new HttpClient();
  readonly redactor: Redactor;
  readonly ledger: Ledger;
  readonly #stop = new AbortController();
  readonly #abandon = new AbortController();
  readonly #gates = new Map<string, Gate>();
  readonly #pacers = new Map<string, Pacer>();
  readonly #longestStalls = new Map<string, number>();
  readonly #closers: (() => Promise<void>)[] = [];

  static async open(setup: Setup, options: SessionOptions): Promise<Session> {
    const { store, runId, shared } = options;
    const capUsd = setup.config.settings.budget_usd;
    const own =
      shared || capUsd === undefined ? null : new LocalBudget(capUsd, await store.exchanges.chargedUsd(runId));
    const kinds = (await store.runs.events(runId)).map(({ kind }) => kind);
    return new Session(setup, options, shared?.budget ?? own, kinds);
  }

  private constructor(
    setup: Setup,
    private readonly options: SessionOptions,
    readonly budget: Budget | null,
    eventKinds: string[],
  ) {
    ({ config: this.config, queries: this.queries, providers: this.providers, live: this.live } = setup);
    ({ store: this.store, runId: this.runId, scoringId: this.scoringId } = options);
    const { store, runId, signal, fresh = false } = options;
    this.fresh = fresh;
    this.redactor = redactorFor(
      this.config,
      this.providers.map(({ api }) => api),
    );
    setMaxListeners(0, this.#abandon.signal, this.#stop.signal);
    this.ledger = new Ledger({
      store,
      runId,
      redactor: this.redactor,
      budget,
      abandon: this.#abandon.signal,
      round: eventKinds.filter((kind) => kind === 'retry_errors').length,
      sealed: this.config.replay ? 'all' : !this.live && eventKinds.includes('imported') ? 'pages' : undefined,
      live: this.live,
      fresh,
      onStall: (name, ms) => this.#stalled(name, ms),
    });
    const interrupt = (): void =>
      this.stop(new Pending('interrupted', 'The run was interrupted. Run the same command to go on.'));
    if (signal?.aborted) interrupt();
    signal?.addEventListener('abort', interrupt);
    this.onClose(async () => signal?.removeEventListener('abort', interrupt));
    // Every rate is known before the first call, since rows that share a key obey the lowest.
    for (const provider of this.providers) this.gateOf(provider);
  }

  /** Aborted, with a Pending as its reason, once no further call may start. */
  get stopped(): AbortSignal {
    return this.#stop.signal;
  }

  /** Lets no further call start. Those in flight are paid for, so they may finish. */
  halt(reason: Pending): void {
    this.#stop.abort(reason);
    for (const gate of this.#gates.values()) gate.halt(reason);
  }

  /** Halts, and soon gives up the calls in flight. */
  stop(reason: Pending): void {
    this.halt(reason);
    setTimeout(() => this.#abandon.abort(reason), GRACE_MS).unref();
  }

  /** The gate with this id, made on first use. Gates of one `rateGroup` share a rate limit. */
  gate(id: string, options: Omit<GateOptions, 'pacer'> & { rateGroup?: string; ratePerSecond?: number }): Gate {
    return memo(this.#gates, id, () => {
      const group = options.rateGroup ?? id;
      const pacer = memo(this.#pacers, group, () => this.options.shared?.pacer(group) ?? new LocalPacer());
      if (options.ratePerSecond !== undefined) pacer.limit(options.ratePerSecond);
      const gate = new Gate({ ...options, pacer });
      if (this.stopped.aborted) gate.halt(this.stopped.reason);
      return gate;
    });
  }

  gateOf({ name, spec, api, record }: RunProvider): Gate {
    const id = `provider ${name}`;
    const known = this.#gates.get(id);
    if (known) return known;
    const { api_key, headers, url } = record.configuration;
    const variables = [...JSON.stringify([api_key, headers, url]).matchAll(/\$\{(\w+)\}/g)].map(
      ([, name = '']) => name,
    );
    const keyName =
      variables.findLast((name) => /KEY|TOKEN|SECRET/.test(name)) ??
      variables[0] ??
      (api.key && [api.key.variable, api.secondKey?.variable ?? []].flat().join(' and '));
    return this.gate(id, {
      name,
      concurrency: spec.concurrency ?? this.config.settings.concurrency,
      rateGroup: api.rateGroup,
      ratePerSecond: spec.rate_per_second ?? api.ratePerSecond,
      keyHint: `Check ${keyName ?? 'its key'}, then run the same command to go on.`,
    });
  }

  /** Tells the user now, and the report's readers later. */
  async warn(warning: Warning): Promise<void> {
    this.options.onWarning?.(warning);
    await this.store.runs.note(this.runId, 'warning', { ...warning }, this.scoringId);
  }

  /** Warns of the first stall under each provider's or model's calls, and of any that is much longer. */
  async #stalled(name: string, ms: number): Promise<void> {
    if (ms < 2 * (this.#longestStalls.get(name) ?? 0)) return;
    this.#longestStalls.set(name, ms);
    const message = `Our own process was stalled for ${duration(ms)} while it timed calls to ${name}, so some of their latencies may be too high by that much. For true times, run again on a machine that is otherwise idle.`;
    await this.warn({ code: 'stalled', message });
  }

  onClose(close: () => Promise<void>): void {
    this.#closers.push(close);
  }

  async close(): Promise<void> {
    const { calls, usd } = this.ledger.unstored;
    const message = `${count(calls, 'paid call')} could not be stored, and must be made again. The ${dollars(this.ledger.spentUsd)} spent includes ${dollars(usd)} for that.`;
    if (calls > 0) this.options.onWarning?.({ code: 'unstored', message });
    await Promise.all([...this.#closers.map((close) => close()), this.http.close()]);
  }
}

/** A value that each session makes once, on first use: a stage's models, caches or threads. */
export const perSession: <T>(create: (session: Session) => T) => (session: Session) => T = oncePer;
