import { basename } from 'node:path';
import * as z from 'zod';
import { InputError } from '../../core/errors.js';
import { isCredentialName } from '../../http/redact.js';
import { endpointOf, isLoopback, rateGroupOf, rebase, requireHttpUrl } from '../address.js';
import { timedAttempt } from '../in-process.js';
import { defineKind, type Provider, type ProviderContext, type ProviderSpec } from '../provider.js';
import type { Address } from './address.js';
import type { Connection, Unlisted } from './connection.js';
import { readToolReply } from './read.js';
import { type SearchTool, searchTool } from './tool.js';

const settings = {
  command: z.string().optional().describe('The program that starts a server which speaks stdio.'),
  args: z.array(z.coerce.string()).default([]).describe("The program's arguments."),
  env: z.record(z.string(), z.coerce.string()).default({}).describe('The variables that the program gets.'),
  url: z.string().optional().describe('The address of a server that speaks Streamable HTTP.'),
  headers: z.record(z.string(), z.coerce.string()).default({}).describe('Headers for that address.'),
  tool: z.string().optional().describe("By default, the server's one search tool."),
  hits: z
    .strictObject({
      path: z.string(),
      url: z.string(),
      title: z.string(),
      text: z.string(),
      date: z.string(),
      id: z.string(),
    })
    .partial()
    .default({})
    .describe('Dotted paths, as for http, where a JSON result has unusual names.'),
};
type Own = z.output<z.ZodObject<typeof settings>>;

function addressOf({ name, base_url, api_key }: ProviderSpec, own: Own, cwd: string): Address {
  const { command, args, env, url, headers } = own;
  if (command !== undefined && url === undefined) {
    if (api_key === undefined && base_url === undefined) return { command, args, env, cwd };
    throw new InputError(`Provider "${name}" starts a program, which gets its key and its address through "env".`);
  }
  if (url === undefined || command !== undefined)
    throw new InputError(`Provider "${name}" needs either "command" (stdio) or "url" (Streamable HTTP).`);
  requireHttpUrl(rebase(url, base_url), name);
  const named = Object.entries(headers).map(([header, value]) => [header.toLowerCase(), value]);
  return {
    url: rebase(url, base_url),
    headers: { ...(api_key && { authorization: `Bearer ${api_key}` }), ...Object.fromEntries(named) },
  };
}

/** The key among the program's variables, under the name by which the user set it. */
function keyOf(given: Own['env'], env: ProviderContext['env']): Provider['key'] {
  const [name, value] = Object.entries(given).find(([name]) => isCredentialName(name)) ?? [];
  if (name === undefined) return undefined;
  return { variable: [name, ...Object.keys(env)].find((variable) => env[variable]?.trim() === value) ?? name, value };
}

/** Whether a server is there and only refuses for now, as a vendor's API might. That is no mistake in the settings. */
function refusesForNow({ outcome: { reply } }: Unlisted): boolean {
  const reading = reply && readToolReply(reply, {}, '', Date.now());
  return reading?.ok === false && ['bad_key', 'no_credit', 'throttled'].includes(reading.failure.kind);
}

/** Any MCP server's search tool. */
export const mcp = defineKind({
  use: 'mcp',
  modes: [],
  settings,
  readingKeys: ['hits'],
  create(spec, own, { folder, env }) {
    const url = own.url && rebase(own.url, spec.base_url);
    const endpoint = url ? endpointOf(url) : `stdio:${basename(own.command ?? '')}`;
    let connection: Connection | undefined;
    let tool: SearchTool | undefined;
    async function findTool(server: Connection): Promise<SearchTool | Unlisted> {
      if (tool) return tool;
      const listed = await server.tools();
      if (!Array.isArray(listed)) return listed;
      tool = searchTool(listed, own.tool, spec);
      return tool;
    }
    return {
      endpoint,
      price: null,
      mayCharge: !url || !isLoopback(url),
      rateGroup: url && rateGroupOf(url, spec.api_key, own.headers),
      key: keyOf(own.env, env),
      caveats: ["An MCP server chooses its own settings, so it can differ from the same vendor's API."],
      async open({ live }) {
        if (!live) return {};
        const address = addressOf(spec, own, folder);
        connection = new (await import('./connection.js')).Connection(address);
        const found = await findTool(connection);
        if ('outcome' in found && !refusesForNow(found))
          throw new InputError(`The MCP server of provider "${spec.name}" could not be used: ${found.reason}`);
        return {};
      },
      close: async () => connection?.close(),
      search: {
        async send(search, outlet) {
          if (!connection) throw new Error('The MCP server is not connected.');
          const found = await findTool(connection);
          if ('outcome' in found)
            return timedAttempt({ method: 'MCP', url: endpoint }, outlet, async () => found.outcome);
          const call = { name: found.name, arguments: found.argumentsFor(search) };
          const caller = await connection.caller();
          const request = { method: 'MCP', url: endpoint, body: JSON.stringify(call) };
          return timedAttempt(request, outlet, (signal) => caller(call, signal));
        },
        read: (reply, { text }, { startedAt }) => readToolReply(reply, own.hits, text, startedAt),
      },
    };
  },
});
