import { createServer } from 'node:http';
import { onTestFinished } from 'vitest';

/**
 * A real server on loopback, closed when the test ends. `handle(request, response)` may return a
 * value, which is sent as JSON, or write the response itself.
 */
export async function serve(handle) {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const chunks = [];
    for await (const chunk of incoming) chunks.push(chunk);
    const body = Buffer.concat(chunks).toString();
    const url = new URL(incoming.url, 'http://127.0.0.1');
    const json = /^\s*[[{]/.test(body) ? JSON.parse(body) : undefined;
    const { method, headers } = incoming;
    const request = {
      method,
      path: url.pathname,
      params: url.searchParams,
      headers,
      body,
      json,
      at: performance.now(),
    };
    requests.push(request);
    const value = await handle(request, response);
    if (value !== undefined && value !== response && !response.headersSent) send(response, 200, value);
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}

export function send(response, status, body, headers = {}) {
  const raw = typeof body === 'string' || Buffer.isBuffer(body);
  response.writeHead(status, { 'content-type': 'application/json', ...headers });
  response.end(raw ? body : JSON.stringify(body));
}

/** `question 7` has the answer `answer7`. */
export const numberedQueries = (n, extra = () => ({})) =>
  Array.from({ length: n }, (_, i) => ({ id: `q${i}`, query: `question ${i}`, answers: [`answer${i}`], ...extra(i) }));

export const numberOf = (request) => Number((request.params.get('q') ?? request.json.q).match(/\d+/)[0]);

/** A search reply whose second result holds the answer to question `i`, or does not. */
export const results = (i, right = true) => ({
  results: [
    { url: `https://one.example/${i}`, title: 'Elsewhere', text: 'Nothing of use.' },
    { url: `https://two.example/${i}`, title: 'A page', text: right ? `It is answer${i}.` : 'Still nothing.' },
  ],
});

/** The settings for an `http` provider that asks `server` at the path `/name`. */
export const httpProvider = (name, server, extra = {}) => ({
  name,
  use: 'http',
  url: `${server.url}/${name}?q={{query}}`,
  ...extra,
});
