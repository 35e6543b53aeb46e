import type { CreateTableBuilder } from 'kysely';
import { InputError } from '../core/errors.js';
import type { Database, Driver } from './driver.js';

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

/** Entry n takes a store from version n to n + 1. A released entry never changes. */
const MIGRATIONS: Migration[] = [version1];
const STORE_VERSION = MIGRATIONS.length;

export function refuseNewer(label: string, version: number): void {
  if (version <= STORE_VERSION) return;
  throw new InputError({
    file: label,
    message: `This store was written by a newer searchproof (format ${version}; this one reads up to ${STORE_VERSION}), and was left untouched.`,
    fix: 'Upgrade searchproof, or choose another store with --store.',
  });
}

export function migrate(driver: Driver): Promise<void> {
  return driver.upgrade(STORE_VERSION, async (db, from) => {
    refuseNewer(driver.label, from);
    for (const migration of MIGRATIONS.slice(from)) await migration(db, driver);
  });
}
