import { request } from 'node:http';
import { onTestFinished } from 'vitest';
import { serve } from '../../src/server/serve.js';

/** The server on a project's store, in this process, until the test ends. */
export async function served(folder, options = {}) {
  const lines = [];
  const store = folder.path('.searchproof/store.db');
  const server = await serve({ store, host: '127.0.0.1', port: 0, writeLog: (line) => lines.push(line), ...options });
  onTestFinished(() => server.close());
  // Unlike fetch, this sends any Host header that it is given.
  const ask = (path, { body, method = body === undefined ? 'GET' : 'POST', headers } = {}) =>
    new Promise((resolve, reject) => {
      const sent = {
        method,
        agent: false,
        headers: { ...(body && { 'content-type': 'application/json' }), ...headers },
      };
      request(`${server.url}${path}`, sent, async (response) => {
        const text = Buffer.concat(await response.toArray()).toString();
        const json = response.headers['content-type']?.includes('json') ? JSON.parse(text) : undefined;
        resolve({ status: response.statusCode, headers: response.headers, text, json });
      })
        .on('error', reject)
        .end(typeof body === 'object' ? JSON.stringify(body) : body);
    });
  const latest = async (path, options) => (await ask(`/api/runs/latest/${path}`, options)).json;
  return { url: server.url, ask, latest, lines };
}
