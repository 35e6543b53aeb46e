import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { messageOf } from '../../../core/errors.js';
import { isObject, parseJson } from '../../../core/json.js';
import { LIMITS } from '../../../core/limits.js';
import { callWithFields, type Offer, Refusal } from '../offers.js';

/** Room for the longest query with every character escaped. */
const MOST_BODY_BYTES = 8 * LIMITS.queryBytes;

async function readJson(request: IncomingMessage): Promise<unknown> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of request) {
    bytes += chunk.length;
    if (bytes <= MOST_BODY_BYTES) chunks.push(chunk);
  }
  if (bytes > MOST_BODY_BYTES) throw new Refusal(413, 'The request is too large.');
  const json = parseJson(Buffer.concat(chunks).toString());
  if (json === undefined) throw new Refusal(400, 'The body must be JSON.');
  return json;
}

async function answer(
  offers: Offer[],
  name: string,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const send = (status: number, value: unknown): void => {
    const body = JSON.stringify(value);
    if (!response.headersSent)
      response.writeHead(status, { 'content-type': 'application/json', 'content-length': Buffer.byteLength(body) });
    response.end(body);
  };
  try {
    const offer = offers.find((known) => known.name === name);
    if (!offer && name !== 'mcp') throw new Refusal(404, 'There is no such tool.');
    if (request.method !== 'POST') throw new Refusal(405, 'Use POST.');
    const body = await readJson(request);
    if (offer) send(200, await callWithFields(offer, body));
    else await (await import('./mcp.js')).answerMcp(offers, request, response, body);
  } catch (error) {
    send(error instanceof Refusal ? error.status : 500, { error: messageOf(error) });
  }
}

/** Serves one task's tools on loopback while `work` runs. `work` gets the address under which each has its name. */
export async function serveTools<T>(offers: Offer[], work: (address: string) => Promise<T>): Promise<T> {
  const prefix = `/${randomUUID()}/`;
  const server = createServer((request, response) => {
    const { url = '' } = request;
    void answer(offers, url.startsWith(prefix) ? url.slice(prefix.length).replace(/\/$/, '') : '', request, response);
  });
  // An agent may think for minutes between two calls on one connection.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const address = server.address();
  try {
    return await work(`http://127.0.0.1:${isObject(address) ? address.port : ''}${prefix}`);
  } finally {
    server.close().closeAllConnections();
  }
}
