import type { IncomingMessage, ServerResponse } from 'node:http';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import * as z from 'zod';
import { VERSION } from '../../../core/package.js';
import { callWithFields, type Offer } from '../offers.js';

/** Answers one MCP request. The server keeps no session, and the SDK turns a refusal into a tool's error. */
export async function answerMcp(
  offers: Offer[],
  request: IncomingMessage,
  response: ServerResponse,
  body: unknown,
): Promise<void> {
  const server = new McpServer({ name: 'searchproof', version: VERSION });
  for (const offer of offers) {
    const { name, description, argument } = offer;
    const inputSchema = { [argument.name]: z.string().describe(argument.about) };
    server.registerTool(name, { description, inputSchema }, async (given) => {
      const structuredContent = await callWithFields(offer, given);
      return { content: [{ type: 'text', text: JSON.stringify(structuredContent) }], structuredContent };
    });
  }
  const transport = new StreamableHTTPServerTransport({ enableJsonResponse: true });
  response.on('close', () => void server.close());
  await server.connect(transport);
  await transport.handleRequest(request, response, body);
}
