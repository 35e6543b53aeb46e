import type { LookupAddress } from 'node:dns';
import type { LookupFunction } from 'node:net';
import { parse } from 'tldts';
import { Agent, type Dispatcher, EnvHttpProxyAgent } from 'undici';
import { codeOf } from '../core/errors.js';
import { TransferError } from '../http/transfer.js';
import { mayConnect, privateAddress } from './addresses.js';
import { FAULT } from './faults.js';

export type Resolver = (host: string) => Promise<LookupAddress[]>;

export interface RouteRules {
  allow_hosts: readonly string[];
  trust_proxy: boolean;
}

export const refusal = (message: string): TransferError =>
  new TransferError({ kind: 'refused', code: FAULT.address, message });

/** A SOCKS proxy is never given an address that we have checked. */
const usable = (proxy = ''): string => (/^socks/i.test(proxy) ? '' : proxy);

/**
 * The way to pages: direct, or through the proxy that the environment names. A socket or a tunnel gets only an
 * address that was checked, so a name cannot change its answer in between.
 */
export function guardedRoute(resolve: Resolver, rules: RouteRules, env: NodeJS.ProcessEnv): Dispatcher {
  const { allow_hosts: allowHosts, trust_proxy: trustsProxy } = rules;
  let resolvesPublicNames = false;
  const checked = async (host: string): Promise<[LookupAddress, ...LookupAddress[]]> => {
    const [first, ...others] = (await resolve(host)).filter(({ address }) => mayConnect(host, address, allowHosts));
    if (!first) throw refusal(privateAddress(host));
    resolvesPublicNames ||= mayConnect(host, first.address, []);
    return [first, ...others];
  };
  const lookup: LookupFunction = (host, { all }, done) => {
    checked(host).then(
      (allowed) => (all ? done(null, allowed) : done(null, allowed[0].address, allowed[0].family)),
      (error) => done(error, []),
    );
  };

  /** Where only the proxy can resolve names, it gets those that are allowed and, if it is trusted, those that are public by their ending. */
  const tunnelTo = async (target: string): Promise<string> => {
    const [, host = '', port] = /^\[?(.*?)\]?:(\d+)$/.exec(target) ?? [];
    try {
      const found = await checked(host);
      const { address, family } = found.find((it) => it.family === 4) ?? found[0];
      return `${family === 6 ? `[${address}]` : address}:${port}`;
    } catch (error) {
      const unresolved = codeOf(error) === FAULT.unresolved || codeOf(error) === 'EAI_AGAIN';
      if (unresolved && allowHosts.includes(host)) return target;
      if (!unresolved || resolvesPublicNames || !parse(host).isIcann) throw error;
      if (trustsProxy) return target;
      throw refusal(
        `${host} cannot be looked up here, so it may be a private address. If your proxy refuses those, set "pages: { trust_proxy: true }".`,
      );
    }
  };
  const clientFactory = (_: URL, options: object): Dispatcher => {
    const toProxy = new Agent(options);
    const open = toProxy.connect.bind(toProxy);
    const connect = async (tunnel: Dispatcher.ConnectOptions): Promise<Dispatcher.ConnectData> =>
      open({ ...tunnel, path: await tunnelTo(tunnel.path) });
    return Object.assign(toProxy, { connect });
  };

  return new EnvHttpProxyAgent({
    httpProxy: usable(env.http_proxy ?? env.HTTP_PROXY),
    httpsProxy: usable(env.https_proxy ?? env.HTTPS_PROXY),
    noProxy: env.no_proxy ?? env.NO_PROXY ?? '',
    connect: { lookup },
    clientFactory,
  });
}
