import type { Config } from '../config/config.js';
import { RUN_SCOPE } from '../core/exchange.js';
import { statusFailure } from '../http/classify.js';
import { requireHttpUrl } from '../providers/address.js';
import { withToolSession } from '../run/tool.js';
import type { Store } from '../store/store.js';

const TIMEOUT_MS = 15_000;

/** Slack reads these three as markup. */
function plain(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

/** Posts `{ text }`, as Slack's incoming webhooks take it, once for each run. Gives why that if it did. */
export function postToWebhook(
  store: Store,
  config: Config,
  url: string,
  runId: string,
  text: string,
): Promise<string | undefined> {
  requireHttpUrl(url, 'webhook');
  const setup = {
    config: { ...config, secrets: [...config.secrets, url, new URL(url).pathname] },
    queries: [],
    contenders: [],
    live: true,
  };
  return withToolSession(store, setup, { identity: `webhook ${runId}` }, async (session) => {
    const request = {
      method: 'POST',
      url,
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ text: plain(text) }),
    };
    const { reading } = await session.ledger.call(RUN_SCOPE, {
      purpose: 'notice',
      step: 'post',
      gate: session.gate('webhook', { name: 'The webhook', concurrency: 1 }),
      retries: 3,
      worstUsd: 0,
      send: (signal) => session.http.send(request, { timeoutMs: TIMEOUT_MS, signal }),
      read(reply) {
        const failure = statusFailure(reply);
        return failure ? { ok: false, failure } : { ok: true, value: null, cost: { listUsd: 0 } };
      },
    });
    return reading.ok ? undefined : reading.failure.message;
  });
}
