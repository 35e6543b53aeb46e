import type * as z from 'zod';
import type { exchange, intent, scope, sentRequest, transportFault } from './stored.js';

export type SentRequest = z.output<typeof sentRequest>;

export interface Reply {
  status: number;
  /** Lower-case names. */
  headers: Record<string, string>;
  /** After decompression. */
  body: Buffer;
  /** The URLs that redirects led through, the last being the one that answered. */
  redirects?: string[];
}

export type TransportFault = z.output<typeof transportFault>;

export function mayHaveArrived({ kind }: TransportFault): boolean {
  return kind !== 'connect' && kind !== 'refused';
}

/** One attempt at one request, as sent and as received. */
export type Attempt = {
  request: SentRequest;
  /** Milliseconds since 1970. */
  startedAt: number;
  /** From sending to the last byte. */
  latencyMs: number;
  /** So much of that time may be our own, since the thread that timed it stood still. It is not stored. */
  stalledMs?: number;
} & ({ reply: Reply; fault: null } | { reply: null; fault: TransportFault });

/**
 * - `bad_key`, `no_credit`: stop the provider; its trials stay pending.
 * - `throttled`: slow down and ask again; no wrong answer.
 * - `timeout`, `unavailable`: worth a retry.
 * - `refused`, `unreadable`: a retry would fail the same way.
 * - `too_long`: the conversation outgrew a model's context.
 */
export type FailureKind =
  'bad_key' | 'no_credit' | 'throttled' | 'timeout' | 'unavailable' | 'refused' | 'unreadable' | 'too_long';

export interface Failure {
  kind: FailureKind;
  message: string;
  /** How long the server asked us to wait. */
  waitMs?: number;
  /** What the user must do, where the usual advice for this kind would mislead. */
  fix?: string;
}

/** What a call cost. `null` is unknown, never free. */
export interface Cost {
  listUsd: number | null;
  /** The vendor's own figure, where the reply has one. */
  billedUsd?: number;
  /** Counts under the budget beside the cost: a job's worst case when it starts, and the negative of that once its cost is known. */
  heldUsd?: number;
  credits?: number;
  inputTokens?: number;
  outputTokens?: number;
}

export function paidUsd(cost: Cost): number | null {
  return cost.billedUsd ?? cost.listUsd;
}

/** What an attempt meant. A failure has a cost only where the vendor is known to bill it. */
export type Reading<T> = { ok: true; value: T; cost: Cost } | { ok: false; failure: Failure; cost?: Cost };

export function failed(kind: FailureKind, message: string): Reading<never> {
  return { ok: false, failure: { kind, message } };
}

export type Scope = z.output<typeof scope>;
export const RUN_SCOPE: Scope = { queryId: '', provider: '', repeat: 0, region: '' };

/** A stored attempt. It never changes. */
export type Exchange = z.output<typeof exchange> & { attempt: Attempt };
export type Purpose = Exchange['purpose'];
export type ExchangeOutcome = Exchange['outcome'];

/** Written before a call is sent. One with no exchange of the same id was in flight when its process died. */
export type Intent = z.output<typeof intent>;
