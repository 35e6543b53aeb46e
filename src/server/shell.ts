import { readFileSync } from 'node:fs';
import { Hono } from 'hono';
import { compress } from 'hono/compress';
import { etag } from 'hono/etag';
import { packagePath } from '../core/package.js';
import { ICON } from '../render/html/brand.js';

const PAGE = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>searchproof</title>
<link rel="icon" href="${ICON}">
<link rel="stylesheet" href="/assets/app.css">
<script type="module" src="/assets/app.js"></script>
</head>
<body><noscript>The app needs JavaScript. "searchproof report --format html" writes a report that does not.</noscript></body>
</html>
`;

const ASSETS = { 'app.js': 'text/javascript', 'app.css': 'text/css' };

/** The app's own files. They hold no data, so they need no token. */
export function shell(): Hono {
  const app = new Hono().use('/assets/*', compress(), etag());
  for (const [name, type] of Object.entries(ASSETS)) {
    const content = readFileSync(packagePath('dist', 'web', name), 'utf8');
    const headers = { 'content-type': `${type}; charset=utf-8`, 'cache-control': 'no-cache' };
    app.get(`/assets/${name}`, (context) => context.body(content, 200, headers));
  }
  return app.on('GET', ['/', '/runs/*'], (context) => context.html(PAGE));
}
