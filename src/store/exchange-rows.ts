import type { Attempt, Exchange, Reply, TransportFault } from '../core/exchange.js';
import type { Tables } from './schema.js';
import { scopeOf } from './scope.js';
import { PACKED_FROM, type Packing, type TextRow, type Texts } from './texts.js';

type Row = Tables['exchanges'];

export function exchangeRow(exchange: Exchange): Row {
  const { id, queryId, provider, repeat, region, purpose, step, number, round, outcome, attempt } = exchange;
  const { request, startedAt, latencyMs, reply, fault } = attempt;
  return {
    id,
    run_id: exchange.runId,
    query_id: queryId,
    provider,
    repeat,
    region,
    purpose,
    step,
    number,
    round,
    outcome,
    started_at: startedAt,
    latency_ms: latencyMs,
    cost_usd: exchange.costUsd,
    charged_usd: exchange.chargedUsd,
    request: JSON.stringify(request),
    result: JSON.stringify(reply ? { ...reply, body: undefined } : fault),
    body: reply?.body ?? null,
  };
}

/** Takes a long request or body out of its row. The body's id then stands in `result`. */
export async function packExchange(store: Texts, whole: Row): Promise<Packing<Row>> {
  const scope = scopeOf(whole);
  const texts: TextRow[] = [];
  const request = await store.packJson(whole.run_id, scope, 'request', whole.request, texts);
  if (!whole.body || whole.body.length < PACKED_FROM.result) return { row: { ...whole, request }, texts };
  const body = await store.pack(whole.run_id, scope, 'result', whole.body, texts);
  const result = JSON.stringify({ ...(await store.readJson<object>(whole.result)), body });
  return { row: { ...whole, request, result, body: null }, texts };
}

async function resultOf(
  store: Texts,
  row: Row,
): Promise<{ reply: Reply; fault: null } | { reply: null; fault: TransportFault }> {
  const result = await store.readJson<TransportFault | (Omit<Reply, 'body'> & { body?: string })>(row.result);
  if (!('status' in result)) return { reply: null, fault: result };
  const body = result.body ? await store.read(result.body) : (row.body ?? Buffer.alloc(0));
  return { reply: { ...result, body }, fault: null };
}

export async function toExchange(store: Texts, row: Row): Promise<Exchange> {
  const { id, purpose, step, number, round, outcome } = row;
  const attempt: Attempt = {
    request: await store.readJson(row.request),
    startedAt: row.started_at,
    latencyMs: row.latency_ms,
    ...(await resultOf(store, row)),
  };
  const cost = { costUsd: row.cost_usd, chargedUsd: row.charged_usd };
  return { id, runId: row.run_id, ...scopeOf(row), purpose, step, number, round, outcome, attempt, ...cost };
}
