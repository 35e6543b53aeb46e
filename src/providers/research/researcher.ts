import type { Attempt, Cost, Failure, FailureKind, Reply } from '../../core/exchange.js';
import type { Query } from '../../core/query.js';
import type { Draft } from '../../core/research.js';
import type { Outlet } from '../outlet.js';

/** What a reply says of a job. */
export type JobState =
  /** `unknown` is a status that we have no name for. */
  | { status: 'working'; id: string; unknown?: string }
  /** It has ended, and its report must be asked for. */
  | { status: 'ready'; id: string }
  /** It goes on only if what it has so far is sent back. */
  | { status: 'paused' }
  | { status: 'done'; draft: Draft }
  /** `waiting` is the id of a job that would wait for us for ever. `account` is set where the user's account is the cause. */
  | { status: 'failed'; message: string; waiting?: string; account?: FailureKind };

/** `cost` is that of the whole job so far. */
export type JobReading = { ok: true; state: JobState; cost: Cost } | { ok: false; failure: Failure };

export type JobRequest =
  /** `earlier` holds the replies at which it paused. */
  { kind: 'submit'; query: Query; earlier: Reply[] } | { kind: 'poll' | 'result' | 'cancel'; id: string };

/** The side of a provider that writes reports. */
export interface Researcher {
  /** What a job is likely to cost, and the most that it should. Null is unknown. */
  usd: number | null;
  worstUsd: number | null;
  /** The submit itself answers with the report, so it may take as long as a job. */
  synchronous?: boolean;
  cancels?: boolean;
  /** Its reports were not written now, and asking twice costs nothing. */
  saved?: boolean;
  /** What the user must be told before it is used. */
  notice?: string;
  /** Makes one attempt. A failure to get a reply is a result, not an exception. */
  send(request: JobRequest, outlet: Outlet): Promise<Attempt>;
  /** Pure: the same stored exchanges always give the same report. */
  read(reply: Reply, request: JobRequest, query?: string): JobReading;
}
