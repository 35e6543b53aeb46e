import { chunks } from '../core/collections.js';
import type { Query, QuerySet } from '../core/query.js';
import { atomically, type Driver, type Insert, ROWS_PER_STATEMENT } from './driver.js';
import type { Tables } from './schema.js';

export interface StoredSet extends QuerySet {
  /** ISO 8601: when this store first saw this version. */
  firstSeen: string;
}

const insertQueries: Insert<Tables['queries']> = (db, rows) => db.insertInto('queries').values(rows);

/** Query sets, each version once. */
export class Sets {
  constructor(private readonly driver: Driver) {}

  async save({ version, source, queries }: QuerySet, seenAt: string): Promise<void> {
    await atomically(this.driver.db, async (db) => {
      const added = await db
        .insertInto('query_sets')
        .values({ version, source: JSON.stringify(source), first_seen: seenAt })
        .onConflict((conflict) => conflict.doNothing())
        .returning('version')
        .execute();
      if (added.length === 0) return;
      for (const some of chunks(queries, ROWS_PER_STATEMENT)) {
        const rows = some.map((query) => ({ set_version: version, id: query.id, content: JSON.stringify(query) }));
        await this.driver.insertRows(db, insertQueries, rows);
      }
    });
  }

  async get(version: string): Promise<StoredSet> {
    const set = await this.driver.db
      .selectFrom('query_sets')
      .selectAll()
      .where('version', '=', version)
      .executeTakeFirstOrThrow();
    const rows = await this.driver.db
      .selectFrom('queries')
      .select('content')
      .where('set_version', '=', version)
      .execute();
    const queries = rows.map((row): Query => this.driver.health.json(row.content));
    return { version, source: this.driver.health.json(set.source), firstSeen: set.first_seen, queries };
  }
}
