import { byText } from '../core/collections.js';
import type { JsonObject } from '../core/json.js';
import type { Database } from './driver.js';
import type { Health } from './health.js';

/** A run that workers make again and again. */
export interface Schedule {
  name: string;
  cron: string;
  timeZone: string;
  /** The settings when it was added, with variables by name. */
  snapshot: JsonObject;
  setVersion: string;
  /** Where a regression is posted: a variable by name. */
  webhook: string | null;
  /** The firing whose run has begun and not ended. Whichever worker fires next goes on with that run. */
  underWay: { firing: string; runId: string } | null;
  /** The latest firing that ended, and what came of it. */
  last: { firing: string; at: string; runId: string | null; outcome: string } | null;
}

export class Schedules {
  constructor(
    private readonly db: Database,
    private readonly health: Health,
  ) {}

  async add(schedule: Schedule): Promise<void> {
    const row = { name: schedule.name, content: JSON.stringify(schedule) };
    await this.db
      .insertInto('schedules')
      .values(row)
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }

  /** Does nothing if it has been removed meanwhile. */
  async update(name: string, changes: Partial<Pick<Schedule, 'underWay' | 'last'>>): Promise<void> {
    const schedule = await this.get(name);
    if (!schedule) return;
    await this.db
      .updateTable('schedules')
      .set({ content: JSON.stringify({ ...schedule, ...changes }) })
      .where('name', '=', name)
      .execute();
  }

  async get(name: string): Promise<Schedule | undefined> {
    return (await this.list()).find((schedule) => schedule.name === name);
  }

  async list(): Promise<Schedule[]> {
    const rows = await this.db.selectFrom('schedules').select('content').execute();
    return rows.map(({ content }): Schedule => this.health.json(content)).sort((a, b) => byText(a.name, b.name));
  }

  async remove(name: string): Promise<void> {
    await this.db.deleteFrom('schedules').where('name', '=', name).execute();
  }
}
