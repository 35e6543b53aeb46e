import type { MiddlewareHandler } from 'hono';
import { routePath } from 'hono/route';
import type { JsonObject } from '../core/json.js';

export type Log = (level: 'info' | 'error', event: string, fields: JsonObject) => void;

/** Writes a line of JSON for each event, without the secrets or any URL's password. */
export function jsonLog(write: (line: string) => void, secrets: string[]): Log {
  const redact = (_: string, value: unknown): unknown =>
    typeof value === 'string'
      ? secrets.reduce(
          (text, secret) => text.replaceAll(secret, '[redacted]'),
          value.replace(/(?<=:\/\/)[^/\s]*@/g, ''),
        )
      : value;
  return (level, event, fields) =>
    write(`${JSON.stringify({ time: new Date().toISOString(), level, event, ...fields }, redact)}\n`);
}

/** Logs the route's pattern and never the URL, headers or body, so nothing that a client sends can reach the log. */
export function requestLog(log: Log): MiddlewareHandler {
  return async (context, next) => {
    const began = performance.now();
    await next();
    const { status } = context.res;
    log(status >= 500 ? 'error' : 'info', 'request', {
      method: context.req.method,
      route: routePath(context),
      status,
      duration_ms: Number((performance.now() - began).toFixed(1)),
    });
  };
}
