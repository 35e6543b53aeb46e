import { send, serve } from './server.js';

/** The settings that let a run read pages from loopback, without waiting between them. */
export const LOOPBACK_PAGES = { allow_hosts: ['127.0.0.1'], rate_per_second: 1000 };

export const article = (title, text, head = '') =>
  `<!doctype html><html lang="en"><head><title>${title}</title>${head}</head><body>
  <nav><a href="/">Home</a> <a href="/shop">Visit our shop</a></nav>
  <article><h1>${title}</h1><p>${text}</p></article><footer>© 2021 Example</footer></body></html>`;

/** A site on loopback. A route is a page's HTML, or `(request, response) => …`; any other path is a 404. */
export async function serveSite(routes) {
  const site = await serve((request, response) => {
    const route = routes[request.path];
    if (typeof route === 'function') return void route(request, response);
    send(response, route === undefined ? 404 : 200, route ?? 'Gone.', { 'content-type': 'text/html' });
  });
  return { ...site, asked: (path) => site.requests.filter((request) => request.path === path).length };
}

export const reply =
  (status, body = '', headers = {}) =>
  (_, response) =>
    send(response, status, body, { 'content-type': 'text/html', ...headers });

export const redirect = (location) => reply(302, '', { location });
