import { parentPort } from 'node:worker_threads';
import { Agent, type Dispatcher, EnvHttpProxyAgent } from 'undici';
import { memo } from '../core/collections.js';
import type { Answer, Order, Proxies } from './client.js';
import { TUNNEL_REFUSED } from './refusals.js';
import { send } from './send.js';

const dispatchers = new Map<number, Dispatcher>();
const answers: Answer[] = [];
const underWay = new Map<number, AbortController>();

function dispatcherFor(proxies: Proxies): Dispatcher {
  return proxies.httpProxy || proxies.httpsProxy ? new EnvHttpProxyAgent(proxies) : new Agent();
}

function answer(message: Answer): void {
  if (answers.push(message) > 1) return;
  setImmediate(() => {
    const bodies = answers.flatMap((each) => ('body' in each ? [each.body] : []));
    parentPort?.postMessage(answers.splice(0), bodies);
  });
}

async function obey(order: Order): Promise<void> {
  if (order.kind === 'abandon') return underWay.get(order.id)?.abort();
  if (order.kind === 'close') {
    const dispatcher = dispatchers.get(order.client);
    dispatchers.delete(order.client);
    return dispatcher?.destroy();
  }
  const { id, client, proxies, request, timeoutMs } = order;
  const abandon = new AbortController();
  underWay.set(id, abandon);
  try {
    const dispatcher = memo(dispatchers, client, () => dispatcherFor(proxies));
    const attempt = await send(dispatcher, request, { timeoutMs, signal: abandon.signal });
    // Undici gives a proxy's status only in words.
    if (attempt.fault && /Proxy response \(40[37]\)/.test(attempt.fault.message)) attempt.fault.code = TUNNEL_REFUSED;
    if (attempt.fault) return answer({ id, attempt });
    // A buffer may share its memory with others, so a copy is what is handed over.
    const { body, ...reply } = attempt.reply;
    answer({ id, attempt: { ...attempt, reply }, body: new Uint8Array(body).buffer });
  } catch (error) {
    if (!abandon.signal.aborted) answer({ id, error });
  } finally {
    underWay.delete(id);
  }
}

parentPort?.on('message', (orders: Order[]) => {
  for (const order of orders) void obey(order);
});
