import type { Config } from '../config/config.js';
import { expand } from '../config/variables.js';
import { RUN_SCOPE } from '../core/exchange.js';
import { holdOf } from '../engine/controls.js';
import type { Session } from '../engine/session.js';
import { withToolSession } from '../engine/tool-session.js';
import { statusFailure } from '../http/classify.js';
import type { Workplace } from './post.js';

const TIMEOUT_MS = 15_000;

/** Slack reads these three as markup. */
function plain(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

async function post(session: Session, url: string, text: string): Promise<string | undefined> {
  const body = JSON.stringify({ text: plain(text) });
  const request = { method: 'POST', url, headers: { 'content-type': 'application/json' }, body };
  const { reading } = await session.ledger.call(RUN_SCOPE, {
    purpose: 'notice',
    step: 'post',
    gate: session.gate('webhook', { name: 'The webhook', concurrency: 1, keyHint: 'Check its address.' }),
    retries: 3,
    worstUsd: 0,
    send: (signal) => session.http.send(request, { timeoutMs: TIMEOUT_MS, signal }),
    read(reply) {
      const failure = statusFailure(reply);
      return failure ? { ok: false, failure } : { ok: true, value: null, cost: { listUsd: 0 } };
    },
  });
  return reading.ok ? undefined : reading.failure.message;
}

/** Posts `{ text }`, as Slack's incoming webhooks take it, once for each run. Gives the cause if that failed. */
export async function postToWebhook(
  { store, env }: Workplace,
  config: Config,
  webhook: string,
  { runId, text }: { runId: string; text: string },
): Promise<string | undefined> {
  const url = String(expand(webhook, env).value);
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url))
    return `${webhook} is not set to an http(s) address on the worker that made the run.`;
  const { pathname, search } = new URL(url);
  const secrets = [...config.secrets, url, pathname, search];
  const setup = { config: { ...config, secrets }, queries: [], providers: [], live: true };
  return withToolSession(store, setup, { identity: `webhook ${runId}` }, (session) =>
    post(session, url, text).catch((error: unknown) => holdOf(error).message),
  );
}
