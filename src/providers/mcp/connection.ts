import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { ErrorCode, McpError, ResultSchema } from '@modelcontextprotocol/sdk/types.js';
import type { JsonObject } from '../../core/json.js';
import { LIMITS } from '../../core/limits.js';
import { VERSION } from '../../core/package.js';
import { statusFailure } from '../../http/classify.js';
import { HttpClient } from '../../http/client.js';
import { kindByWording } from '../../http/refusals.js';
import { jsonReply, type Outcome } from '../in-process.js';
import { type Address, explain } from './address.js';
import type { ListedTool } from './tool.js';

export interface Unlisted {
  outcome: Outcome;
  /** In words, with no secret in them. */
  reason: string;
}

type Caller = (call: { name: string; arguments: JsonObject }, signal: AbortSignal) => Promise<Outcome>;

/** Long enough for a package runner to fetch the server first. */
const START_MS = 120_000;
/** A call is ended by its own signal, at the run's timeout. */
const NEVER_MS = 2 ** 31 - 1;
const PASSED_ON = /^((https?|no)_proxy|NODE_EXTRA_CA_CERTS)$/i;

/** Carries a failed HTTP exchange through the SDK, whole. */
class HttpFailure extends Error {
  constructor(readonly outcome: Outcome) {
    super(outcome.fault ? outcome.fault.message : statusFailure(outcome.reply)?.message);
  }
}

const toolError = (text: string, code?: number): Outcome =>
  jsonReply(200, { isError: true, code, content: [{ type: 'text', text }] });

/** One MCP server. If it exits or forgets the session, the next call starts it again. */
export class Connection {
  readonly #http = new HttpClient();
  readonly #opened: Client[] = [];
  #client: Promise<Client> | undefined;
  #stderr = '';

  constructor(private readonly address: Address) {}

  /** The server's tools, or the failure that came in their place. */
  async tools(): Promise<ListedTool[] | Unlisted> {
    const connecting = this.#connected();
    try {
      const client = await connecting;
      const tools: ListedTool[] = [];
      const cursors = new Set<string | undefined>();
      for (let cursor: string | undefined; !cursors.has(cursor); ) {
        cursors.add(cursor);
        const page = await client.listTools(cursor === undefined ? undefined : { cursor });
        tools.push(...page.tools);
        cursor = page.nextCursor;
      }
      return tools;
    } catch (error) {
      return { outcome: this.#failedToStart(error, connecting), reason: explain(error, this.#stderr, this.address) };
    }
  }

  /** Connects first if need be, so that starting a server is no part of a search's latency. */
  async caller(): Promise<Caller> {
    const connecting = this.#connected();
    try {
      const client = await connecting;
      return (params, signal) =>
        client.request({ method: 'tools/call', params }, ResultSchema, { signal, timeout: NEVER_MS }).then(
          (result) => jsonReply(200, result),
          (error: unknown) => this.#failed(error, connecting),
        );
    } catch (error) {
      return async () => this.#failedToStart(error, connecting);
    }
  }

  async close(): Promise<void> {
    await Promise.all(this.#opened.map((client) => client.close()));
    await this.#http.close();
  }

  /** A program that checks its key as it starts can refuse it only in its last words. */
  #failedToStart(error: unknown, used: Promise<Client>): Outcome {
    const reason = explain(error, this.#stderr, this.address);
    return 'command' in this.address && kindByWording(reason, '') ? toolError(reason) : this.#failed(error, used);
  }

  #failed(error: unknown, used: Promise<Client>): Outcome {
    const sessionLost = error instanceof HttpFailure && error.outcome.reply?.status === 404;
    if (error instanceof HttpFailure && !sessionLost) return error.outcome;
    if (error instanceof McpError && error.code !== ErrorCode.ConnectionClosed)
      return toolError(error.message, error.code);
    if (sessionLost && this.#client === used) this.#client = undefined;
    return { reply: null, fault: { kind: 'broken', message: explain(error, this.#stderr, this.address) } };
  }

  #connected(): Promise<Client> {
    if (this.#client) return this.#client;
    const client = new Client({ name: 'searchproof', version: VERSION });
    const connecting = client.connect(this.#transport(), { timeout: START_MS }).then(() => client);
    const forget = (): void => {
      if (this.#client === connecting) this.#client = undefined;
    };
    client.onclose = forget;
    connecting.catch(forget);
    this.#opened.push(client);
    this.#client = connecting;
    return connecting;
  }

  #transport(): Transport {
    const { address } = this;
    if ('url' in address) {
      const fetch = (url: string | URL, init?: RequestInit): Promise<Response> => this.#fetch(url, init);
      return new StreamableHTTPClientTransport(new URL(address.url), {
        requestInit: { headers: address.headers },
        fetch,
      });
    }
    const inherited = Object.entries(process.env).filter(([name]) => PASSED_ON.test(name));
    const env = { ...Object.fromEntries(inherited.map(([name, value = '']) => [name, value])), ...address.env };
    const transport = new StdioClientTransport({
      ...address,
      env,
      stderr: 'pipe',
      maxBufferSize: 2 * LIMITS.responseBytes,
    });
    transport.stderr?.on('data', (chunk: Buffer) => {
      this.#stderr = (this.#stderr + chunk.toString()).slice(-8000);
    });
    return transport;
  }

  /** Sends through the one HTTP client, for its proxy settings and limits. A search needs no standing event stream. */
  async #fetch(url: string | URL, init: RequestInit = {}): Promise<Response> {
    if (init.method !== 'POST') return new Response(null, { status: 405 });
    const headers = Object.fromEntries(new Headers(init.headers));
    const request = { method: 'POST', url: String(url), headers, body: String(init.body) };
    const { reply, fault } = await this.#http.send(request, { timeoutMs: NEVER_MS, signal: init.signal ?? undefined });
    if (fault) throw new HttpFailure({ reply: null, fault });
    if (reply.status >= 300) throw new HttpFailure({ reply, fault: null });
    return new Response(reply.body.length > 0 ? reply.body.toString() : null, reply);
  }
}
