import { createHmac, timingSafeEqual } from 'node:crypto';
import { isIPv4 } from 'node:net';
import type { Context, Handler, MiddlewareHandler } from 'hono';
import { getCookie, setCookie } from 'hono/cookie';
import { HTTPException } from 'hono/http-exception';
import * as z from 'zod';
import { InputError } from '../core/errors.js';
import { bodyOf } from './context.js';

const SHORTEST_TOKEN = 16;
const HOW_TO_SET = `Set SEARCHPROOF_TOKEN to a random text of ${SHORTEST_TOKEN} characters or more, such as the output of "openssl rand -hex 24".`;

function isLoopback(host: string): boolean {
  return ['localhost', '::1', '[::1]'].includes(host.toLowerCase()) || (isIPv4(host) && host.startsWith('127.'));
}

/** @throws InputError if others could reach the address and no token, or a weak one, would guard it. */
export function checkExposure(host: string, token: string | undefined): void {
  if (token === undefined && !isLoopback(host))
    throw new InputError(`Others could reach "${host}", so serving there needs a token. ${HOW_TO_SET}`);
  if (token !== undefined && (token.length < SHORTEST_TOKEN || !/^[!-~]+$/.test(token)))
    throw new InputError(`The token is too short, or holds spaces or characters outside ASCII. ${HOW_TO_SET}`);
}

const hostIn = (url: string): URL | undefined => (URL.canParse(url) ? new URL(url) : undefined);

/**
 * Refuses requests that another site makes from a visitor's browser. Without a token only loopback names are served,
 * which defeats DNS rebinding; with one, the server may go by any name.
 */
export function ownSiteOnly(token: string | undefined): MiddlewareHandler {
  return async ({ req }, next) => {
    const host = req.header('host') ?? '';
    if (token === undefined && !isLoopback(host.replace(/:\d+$/, '')))
      throw new HTTPException(403, { message: 'Without a token, this server answers only as localhost or 127.0.0.1.' });
    const origin = req.header('origin');
    const from = hostIn(origin ?? '');
    const foreign = origin !== undefined && (!from || from.host !== hostIn(`${from.protocol}//${host}`)?.host);
    const site = req.header('sec-fetch-site') ?? 'none';
    if (foreign || (req.path.startsWith('/api/') && site !== 'none' && site !== 'same-origin'))
      throw new HTTPException(403, { message: 'Requests from other sites are refused.' });
    await next();
  };
}

const mac = (key: string, purpose: string): string => createHmac('sha256', key).update(purpose).digest('hex');
const same = (a: string, b: string): boolean => timingSafeEqual(Buffer.from(mac(a, '')), Buffer.from(mac(b, '')));

/** Browsers share cookies between the ports of a host, so each server's has its own name. */
const cookieName = ({ req }: Context): string => `searchproof_${new URL(req.url).port}`;

/** Lets in a request with the token as its bearer, or with the cookie that `signIn` gave. */
export function tokenHolders(token: string): MiddlewareHandler {
  return async (context, next) => {
    const bearer = context.req.header('authorization')?.match(/^Bearer +(.+)$/i)?.[1] ?? '';
    const cookie = getCookie(context, cookieName(context)) ?? '';
    if (same(bearer, token) || same(cookie, mac(token, 'session'))) return next();
    context.header('www-authenticate', 'Bearer');
    throw new HTTPException(401, { message: 'This server needs its token.' });
  };
}

export function signIn(token: string): Handler {
  return async (context) => {
    const given = await bodyOf(context, z.strictObject({ token: z.string() }));
    if (!same(given.token.trim(), token)) throw new HTTPException(401, { message: 'That is not the token.' });
    const secure = context.req.header('origin')?.startsWith('https:') ?? false;
    setCookie(context, cookieName(context), mac(token, 'session'), { httpOnly: true, sameSite: 'Strict', secure });
    return context.json({});
  };
}
