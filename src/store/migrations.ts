import { type CreateTableBuilder, sql } from 'kysely';
import { InputError } from '../core/errors.js';
import type { Database, Driver } from './driver.js';
import { isTrouble } from './health.js';
import { repack } from './repack.js';

type Migration = (db: Database, driver: Driver) => Promise<void>;
type ColumnType = 'text' | 'integer' | 'double precision' | Driver['bytesType'];

/** A name that ends in `?` may be null. */
function table(db: Database, name: string, key: string[], columns: Record<string, ColumnType>): Promise<void> {
  let builder: CreateTableBuilder<string, string> = db.schema.createTable(name);
  for (const [column, type] of Object.entries(columns)) {
    builder = builder.addColumn(column.replace('?', ''), type, (spec) =>
      column.endsWith('?') ? spec : spec.notNull(),
    );
  }
  return builder.addPrimaryKeyConstraint(`${name}_key`, key).execute();
}

function index(db: Database, name: string, columns: string[]): Promise<void> {
  return db.schema.createIndex(`${name}_by_${columns[0]}`).on(name).columns(columns).execute();
}

const version1: Migration = async (db, { bytesType }) => {
  const [text, integer, real] = ['text', 'integer', 'double precision'] as const;
  const scope = { query_id: text, provider: text, repeat: integer, region: text };
  await table(db, 'query_sets', ['version'], { version: text, source: text, first_seen: text });
  await table(db, 'queries', ['set_version', 'id'], { set_version: text, id: text, content: text });
  await table(db, 'runs', ['id'], { id: text, kind: text, identity: text, created_at: text, design: text });
  await table(db, 'scorings', ['id'], {
    id: text,
    run_id: text,
    number: integer,
    series: text,
    set_version: text,
    created_at: text,
    complete: integer,
    content: text,
  });
  await table(db, 'exchanges', ['id'], {
    id: text,
    run_id: text,
    ...scope,
    purpose: text,
    step: text,
    number: integer,
    round: integer,
    outcome: text,
    started_at: real,
    latency_ms: real,
    'cost_usd?': real,
    charged_usd: real,
    request: text,
    result: text,
    'body?': bytesType,
  });
  await table(db, 'intents', ['id'], { id: text, run_id: text, ...scope, step: text, reserved_usd: real, at: real });
  await table(db, 'trials', ['scoring_id', ...Object.keys(scope)], {
    scoring_id: text,
    ...scope,
    state: text,
    'score?': real,
    facts: text,
    detail: text,
  });
  await table(db, 'judgments', ['id', 'only_for'], {
    id: text,
    only_for: text,
    kind: text,
    subject: text,
    judge: text,
    source: text,
    run_id: text,
    query_id: text,
    label: text,
    at: real,
  });
  await table(db, 'run_events', ['id'], {
    id: text,
    run_id: text,
    'scoring_id?': text,
    kind: text,
    data: text,
    at: real,
  });
  await table(db, 'pacers', ['name'], { name: text, next_at: real });
  await table(db, 'schedules', ['name'], { name: text, content: text });
  await index(db, 'scorings', ['run_id']);
  await index(db, 'exchanges', ['run_id', 'query_id', 'provider', 'step']);
  await index(db, 'intents', ['run_id', 'query_id']);
  await index(db, 'judgments', ['subject']);
  await index(db, 'judgments', ['source', 'kind']);
  await index(db, 'run_events', ['run_id']);
};

/** With this, what a run counts for under its budget is one row and the calls in flight, however long the run. */
const RUNNING_CHARGES = `
  insert into charges select run_id, sum(charged_usd) from exchanges group by run_id;
  delete from intents using exchanges where exchanges.id = intents.id;
  create function charge() returns trigger language plpgsql as $$ begin
    insert into charges select run_id, sum(charged_usd) from added where charged_usd <> 0 group by run_id order by run_id
      on conflict (run_id) do update set usd = charges.usd + excluded.usd;
    delete from intents where id = any(array(select id from added));
    return null;
  end $$;
  create trigger charge after insert on exchanges referencing new table as added
    for each statement execute function charge()`;

/** It only adds tables, so a store of format 1 can be read as it is. `repack` then moves its long texts. */
const version2: Migration = async (db, { bytesType }) => {
  const [text, integer, real] = ['text', 'integer', 'double precision'] as const;
  const described = { id: text, run_id: text, scope: text, content: text, kind: text, at: real, size: integer };
  await table(db, 'texts', ['id'], { ...described, bytes: bytesType });
  await index(db, 'texts', ['run_id', 'scope', 'at']);
  await table(db, 'unpacked_runs', ['run_id'], { run_id: text });
  await sql`insert into unpacked_runs select id from runs`.execute(db);
  await table(db, 'charges', ['run_id'], { run_id: text, usd: real });
  if (bytesType === 'bytea') await sql.raw(RUNNING_CHARGES).execute(db);
};

/** Entry n takes a store from version n to n + 1. A released entry never changes. */
const MIGRATIONS: Migration[] = [version1, version2];
export const STORE_VERSION = MIGRATIONS.length;

export function refuseNewer(label: string, version: number): void {
  if (version <= STORE_VERSION) return;
  throw new InputError({
    file: label,
    message: `This store was written by a newer searchproof (format ${version}; this one reads up to ${STORE_VERSION}), and was left untouched.`,
    fix: 'Upgrade searchproof, or choose another store with --store.',
  });
}

/** Brings a store to today's format. An older one that cannot be written is left as it is, for reading. */
export async function migrate(driver: Driver): Promise<void> {
  const stored = await driver.storedVersion();
  refuseNewer(driver.health.label, stored);
  try {
    if (stored < STORE_VERSION) {
      await driver.upgrade(STORE_VERSION, async (db, from) => {
        refuseNewer(driver.health.label, from);
        for (const migration of MIGRATIONS.slice(from)) await migration(db, driver);
      });
    }
  } catch (error) {
    if (stored > 0 && isTrouble(error, 'read_only', 'damaged')) return;
    throw error;
  }
  if (stored > 0) await repack(driver);
}
