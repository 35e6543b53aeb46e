import { isSkipped, type Scoring } from '../core/run.js';
import type { TrialKey } from '../core/trial.js';
import { type Hold, holdOf } from '../engine/controls.js';
import type { Referee } from '../engine/referee.js';
import type { Session } from '../engine/session.js';
import { Overcharges } from './overcharges.js';
import type { QueryWork } from './plan.js';

/**
 * Keeps the providers together, under a budget or early stopping: a query starts for all of them
 * or for none, and only when the one `lead` places before it has ended.
 */
export class Lockstep {
  readonly #admissions: Promise<boolean>[] = [];
  /** Each resolves once its query and all before it have ended, and the race has seen them. */
  readonly #passed: Promise<void>[] = [];
  readonly #endings: (() => void)[] = [];
  /** Only where there is a budget, and a bill can differ from the list price. */
  readonly #overcharges: Overcharges | null;

  constructor(
    private readonly session: Session,
    private readonly scoring: Scoring,
    private readonly work: QueryWork[],
    private readonly options: {
      lead: number;
      race: Referee | null;
      onHold(hold: Hold): void;
      guard(task: Promise<unknown>): Promise<void>;
    },
  ) {
    const billed = session.budget && session.providers.some(({ api }) => api.search?.bills);
    this.#overcharges = billed ? new Overcharges() : null;
  }

  /** Whether the query at this index of the work may start. */
  async admitted(index: number): Promise<boolean> {
    for (let next = this.#admissions.length, item = this.work[next]; item && next <= index; item = this.work[++next]) {
      const ended = new Promise<void>((resolve) => this.#endings.push(resolve));
      this.#admissions.push(this.#admit(next, item));
      this.#passed.push(this.options.guard(this.#pass(next, item, ended)));
    }
    return (await this.#admissions[index]) ?? false;
  }

  /** Its query must have been admitted. */
  skips(key: TrialKey, { position }: QueryWork): boolean {
    return isSkipped(this.scoring, key.provider, position);
  }

  end(index: number, { query }: QueryWork): void {
    this.session.budget?.release(query.id);
    this.#endings[index]?.();
  }

  async drain(): Promise<void> {
    await this.#passed.at(-1);
  }

  async #admit(index: number, item: QueryWork): Promise<boolean> {
    if (index > 0 && !(await this.#admissions[index - 1])) return false;
    await this.#passed[index - this.options.lead];
    const before = this.work[index - 1];
    if (before && this.options.race?.endsRound?.(before.query)) await this.#passed[index - 1];
    // The first query goes alone, and no more are under way than have been billed, so that a dearer bill is seen early.
    if (this.#overcharges) await this.#passed[Math.floor((index - 1) / 2)];
    if (index === 0) this.#overcharges?.observe(await this.session.store.trials.summaries(this.scoring.id));
    if (this.session.stopped.aborted) return false;
    try {
      await this.session.budget?.admit(
        item.query.id,
        item.worstUsd((key) => !this.skips(key, item)) +
          (this.#overcharges?.expectedUsd(item.keys.filter((key) => !this.skips(key, item))) ?? 0),
      );
      return true;
    } catch (error) {
      this.options.onHold(holdOf(error));
      return false;
    }
  }

  async #pass(index: number, { query, position }: QueryWork, ended: Promise<void>): Promise<void> {
    await Promise.all([this.#passed[index - 1], ended]);
    const { store, queries, stopped } = this.session;
    if (await this.#admissions[index])
      this.#overcharges?.observe(await store.trials.ofQueries(this.scoring.id, [query.id]));
    if (stopped.aborted || !(await this.#admissions[index])) return;
    const asked = queries.length + Object.keys(this.scoring.retired ?? {}).length;
    await this.options.race?.observe(query, Math.min(asked, position + this.options.lead));
  }
}
