import pLimit, { type LimitFunction } from 'p-limit';
import { memo } from '../../../core/collections.js';
import { Pending } from '../../../core/errors.js';
import type { Session } from '../../../engine/session.js';
import type { StageTrial } from '../../../engine/trial.js';
import type { OwnActed } from '../outside.js';

/** One query can be at fault, so it takes failures on this many. */
const MOST_FAILED_QUERIES = 3;

/** Runs one task for each provider at a time until the command has answered once, and stops the run if it only fails. */
export class Probation {
  readonly #limits = new Map<string, { limit: LimitFunction; concurrency: number }>();
  readonly #failedQueries = new Set<string>();
  readonly #waiting: (() => void)[] = [];
  #underWay = 0;
  #passed = false;

  constructor(private readonly session: Session) {}

  /** @throws Pending if the run is stopped, so that the tasks which failed are done again once the command is mended. */
  async run({ provider, query }: StageTrial, act: () => Promise<OwnActed>): Promise<OwnActed> {
    const { limit } = memo(this.#limits, provider.name, () => {
      const concurrency = provider.spec.concurrency ?? this.session.config.settings.concurrency;
      return { limit: pLimit(this.#passed ? concurrency : 1), concurrency };
    });
    this.#underWay++;
    const acted = await limit(async () => this.#weigh(query.id, await act())).finally(() => {
      if (--this.#underWay === 0 || this.#passed) for (const wake of this.#waiting.splice(0)) wake();
    });
    if (this.#passed || acted.letDown) return acted;
    if (this.#underWay > 0) await new Promise<void>((wake) => this.#waiting.push(wake));
    this.session.stopped.throwIfAborted();
    return acted;
  }

  #weigh(queryId: string, acted: OwnActed): OwnActed {
    const { answer, fault } = acted.record;
    if (this.#passed) return acted;
    if (answer) {
      this.#passed = true;
      for (const { limit, concurrency } of this.#limits.values()) limit.concurrency = concurrency;
    } else if (!acted.letDown && this.#failedQueries.add(queryId).size >= MOST_FAILED_QUERIES) {
      const lead = `Your agent failed on each of its first ${MOST_FAILED_QUERIES} queries, so the run was stopped. Mend it, and run the same command.`;
      this.session.stop(new Pending('agent_failing', `${lead} ${fault}`));
    }
    return acted;
  }
}
