import { isIP } from 'node:net';
import * as z from 'zod';
import { sourceRules } from '../core/urls.js';
import { affecting } from './affects.js';
import { flag, numeric } from './values.js';

function isHost(entry: string): boolean {
  const [, address = '', bits] = entry.match(/^\[?([^/\]]*)\]?(?:\/(\d+))?$/) ?? [];
  if (isIP(address)) return Number(bits ?? 0) <= (isIP(address) === 4 ? 32 : 128);
  return /^[\p{L}\p{N}_.-]+$/u.test(entry);
}

const host = z.string().refine(isHost, 'expected a host name, an address or a range, with no scheme, port or path');

const domain = z
  .string()
  .trim()
  .refine((entry) => sourceRules(entry) !== null, 'expected a domain, such as huggingface.co, or the start of a URL');

export const pageSettings = {
  withhold_domains: affecting(
    'evidence',
    z
      .preprocess((value) => (typeof value === 'string' ? [value] : value), z.array(domain))
      .default([])
      .describe("Domains or URL prefixes that are taken out of every provider's results, and that no agent can fetch."),
  ),
  pages: affecting(
    'scores',
    z
      .strictObject({
        allow_hosts: z
          .preprocess((value) => (typeof value === 'string' ? [value] : value), z.array(host))
          .default([])
          .describe('Private hosts that may be fetched: names, addresses, or ranges such as 10.0.0.0/8.'),
        trust_proxy: flag
          .default(false)
          .describe(
            'Where only the proxy can look up public names, leave it to the proxy to refuse private addresses.',
          ),
        rate_per_second: numeric(z.number().positive()).default(10).describe('Requests to one host.'),
        look_up_with: z
          .union([z.literal(false), z.string(), z.record(z.string(), z.unknown())])
          .optional()
          .describe(
            'The provider that is asked about blocked pages, or false. By default Tavily, where its key is set.',
          ),
        read_hits: flag.default(false).describe("Read every hit's page for its publication date."),
      })
      .prefault({})
      .describe('How web pages are read.'),
    { described: true },
  ),
};
