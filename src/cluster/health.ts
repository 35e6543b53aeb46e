import { once } from 'node:events';
import { createServer } from 'node:http';
import { InputError, messageOf } from '../core/errors.js';

/** Answers 200 while the worker can reach its store and 503 while it cannot, until it drains. */
export async function serveHealth(port: number, healthy: () => Promise<boolean>, draining: AbortSignal): Promise<void> {
  const server = createServer(async ({ url }, response) => {
    const status = url !== '/healthz' ? 404 : (await healthy()) ? 200 : 503;
    response
      .writeHead(status, { 'content-type': 'application/json', connection: 'close' })
      .end(JSON.stringify({ ok: status === 200 }));
  });
  await once(server.listen({ port, host: '127.0.0.1', signal: draining }), 'listening').catch((error: unknown) => {
    throw new InputError(`Cannot listen on port ${port}: ${messageOf(error)}. Choose another with --health-port.`);
  });
}
