import type { Purpose } from '../core/exchange.js';
import { beginWait, throttledBy } from '../core/waits.js';
import type { Session } from '../engine/session.js';

/** A throttled call is tried again every few seconds, unless its server names a later time. */
const RECENT_MS = 10_000;
const MODELS: Partial<Record<Purpose, string>> = { answer: 'the answering model', judge: 'the judge' };

/** Gives a function that learns from the store who throttles the workers, so that this process can say what it waits for. */
export function throttleWatch(session: Session): () => Promise<void> {
  let ends: (() => void)[] = [];
  let closed = false;
  const show = (names: string[]): void => {
    for (const end of ends) end();
    ends = closed ? [] : names.map((name) => beginWait(throttledBy(name), Number.NEGATIVE_INFINITY));
  };
  session.onClose(async () => {
    closed = true;
    show([]);
  });
  return async () => {
    const found = await session.store.limits.throttledSince(session.runId, Date.now() - RECENT_MS).catch(() => []);
    show(found.flatMap(({ purpose, provider }) => (purpose === 'page' ? [] : (MODELS[purpose] ?? provider))));
  };
}
