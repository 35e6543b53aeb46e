import type { Purpose, Scope } from '../../core/exchange.js';
import type { Conversation } from '../../models/conversation.js';
import type { Answered, Call } from '../ledger.js';
import type { Session } from '../session.js';

/** On whose behalf a model is asked. An open trial is one. */
export interface Caller {
  session: Session;
  key: Scope;
  call<T>(call: Call<T>): Promise<Answered<T>>;
}

/** A caller for work that belongs to no trial. */
export function callerFor(session: Session, scope: Scope): Caller {
  return { session, key: scope, call: (call) => session.ledger.call(scope, call) };
}

export interface Asking extends Conversation {
  purpose: Purpose;
  /** The same request is replayed within its scope, unless this differs. */
  salt?: string;
  /** Only read the call that the ledger has under this step. */
  storedAs?: string;
  /** The caller can work with a reply that is cut off, declined or empty, so that is not held against the model. */
  takesAnyReply?: boolean;
  /** In place of the run's. */
  retries?: number;
}
