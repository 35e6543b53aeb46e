import type * as z from 'zod';
import type { Query } from './query.js';
import type * as stored from './stored.js';
import type { TrialKey } from './trial.js';

export interface Warning {
  code: string;
  message: string;
}

/** One collection of evidence. */
export type Run = z.output<typeof stored.run>;
export type RunDesign = Run['design'];
export type Tuning = NonNullable<RunDesign['tuning']>;
export type ProtocolName = RunDesign['protocol'];

/** One way of reading a run. Reports use the last finished one. */
export type Scoring = z.output<typeof stored.scoring>;
export type ProviderRecord = Scoring['providers'][number];
export type Price = NonNullable<ProviderRecord['price']>;
export type EarlyStop = Scoring['stops'][number];
export type Recipe = NonNullable<Scoring['recipe']>;
export type Retirement = NonNullable<Scoring['retired']>[string];

/** Something that happened in a run and that its report must disclose. */
export type RunEvent = z.output<typeof stored.event>;

/** Every trial that a run makes for one query. */
export function trialKeys(
  design: RunDesign,
  providers: readonly { name: string }[],
  query: Pick<Query, 'id'>,
): TrialKey[] {
  const keys: TrialKey[] = [];
  for (const { name } of providers) {
    for (const region of design.regions) {
      for (let repeat = 0; repeat < design.repeats; repeat++)
        keys.push({ queryId: query.id, provider: name, repeat, region });
    }
  }
  return keys;
}

/** The row under whose name a row's one search is stored. */
export function sourceOf(tuning: Tuning | undefined, name: string): string {
  return tuning && Object.hasOwn(tuning.shares, name) ? (tuning.shares[name] ?? name) : name;
}

/** Whether early stopping spares a provider the query at this position of the shuffled order. */
export function isSkipped({ stops }: Scoring, provider: string, position: number): boolean {
  return stops.some(
    (stop) => stop.provider === provider && position >= stop.through && position < (stop.until ?? Infinity),
  );
}

/** The ids of the queries that a scoring covers, in their shuffled order: those asked by then, and not retired. */
export function scoredIds(
  { queryIds, extensions }: RunDesign,
  { createdAt, retired = {} }: Pick<Scoring, 'createdAt' | 'retired'>,
): string[] {
  return queryIds
    .slice(0, extensions?.find(({ at }) => at > createdAt)?.after)
    .filter((id) => !Object.hasOwn(retired, id));
}

/** A warning for each code that has a message. */
export function warningsFrom(messages: Record<string, string | false | undefined>): Warning[] {
  return Object.entries(messages).flatMap(([code, message]) => (message ? { code, message } : []));
}

/** The rows that `scoredIds` names, in its order. */
export function scoredRows(design: RunDesign, scoring: Pick<Scoring, 'createdAt' | 'retired'>, all: Query[]): Query[] {
  const rows = new Map(all.map((query) => [query.id, query]));
  return scoredIds(design, scoring).flatMap((id) => rows.get(id) ?? []);
}
