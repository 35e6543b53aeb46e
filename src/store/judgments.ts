import { chunks } from '../core/collections.js';
import type { Judgment } from '../core/judgment.js';
import { type Database, ROWS_PER_STATEMENT } from './driver.js';
import type { Health } from './health.js';
import type { Tables } from './schema.js';
import type { GroupWriter } from './writer.js';

function oldestFirst(a: Judgment, b: Judgment): number {
  return a.at - b.at || (a.id < b.id ? -1 : 1);
}

/** Labels by models and people, shared by all runs. Those from a bundle are seen only by its run, named as `reader`. Lists come oldest first. */
export class Judgments {
  constructor(
    private readonly db: Database,
    private readonly writer: GroupWriter,
    private readonly health: Health,
  ) {}

  add({ runId, queryId, label, ...rest }: Judgment, onlyFor = ''): Promise<void> {
    return this.writer.write('judgments', {
      ...rest,
      run_id: runId,
      query_id: queryId,
      label: JSON.stringify(label),
      only_for: onlyFor,
    });
  }

  async about(subjects: readonly string[], reader = ''): Promise<Judgment[]> {
    const found: Judgment[] = [];
    for (const some of chunks(subjects, ROWS_PER_STATEMENT)) {
      const rows = await this.#seenBy(reader).where('subject', 'in', some).execute();
      found.push(...rows.map(this.#toJudgment));
    }
    return found.sort(oldestFirst);
  }

  async list(
    { source, kind, runId }: Partial<Pick<Judgment, 'source' | 'kind' | 'runId'>>,
    reader = '',
  ): Promise<Judgment[]> {
    const select = this.#seenBy(reader).where((row) => row.and({ source, kind, run_id: runId }));
    return (await select.execute()).map(this.#toJudgment).sort(oldestFirst);
  }

  readonly #toJudgment = ({ run_id, query_id, label, only_for: _, ...rest }: Tables['judgments']): Judgment => ({
    ...rest,
    runId: run_id,
    queryId: query_id,
    label: this.health.json(label),
  });

  #seenBy(reader: string) {
    return this.db.selectFrom('judgments').selectAll().where('only_for', 'in', ['', reader]);
  }
}
