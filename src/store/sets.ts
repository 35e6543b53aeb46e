import type { Query, QuerySet } from '../core/query.js';
import { atomically, type Database } from './driver.js';
import { chunks } from './writer.js';

export interface StoredSet extends QuerySet {
  /** ISO 8601: when this store first saw this version. */
  firstSeen: string;
}

/** Query sets, each version once. */
export class Sets {
  constructor(private readonly db: Database) {}

  async save({ version, source, queries }: QuerySet, seenAt: string): Promise<void> {
    await atomically(this.db, async (db) => {
      const added = await db
        .insertInto('query_sets')
        .values({ version, source: JSON.stringify(source), first_seen: seenAt })
        .onConflict((conflict) => conflict.doNothing())
        .returning('version')
        .execute();
      if (added.length === 0) return;
      for (const some of chunks(queries)) {
        const rows = some.map((query) => ({ set_version: version, id: query.id, content: JSON.stringify(query) }));
        await db.insertInto('queries').values(rows).execute();
      }
    });
  }

  async get(version: string): Promise<StoredSet> {
    const set = await this.db
      .selectFrom('query_sets')
      .selectAll()
      .where('version', '=', version)
      .executeTakeFirstOrThrow();
    const rows = await this.db.selectFrom('queries').select('content').where('set_version', '=', version).execute();
    const queries = rows.map((row): Query => JSON.parse(row.content));
    return { version, source: JSON.parse(set.source), firstSeen: set.first_seen, queries };
  }
}
