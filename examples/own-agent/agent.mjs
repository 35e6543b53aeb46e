// An agent in Vercel's AI SDK. It gets searchproof's tools through MCP.
// npm install ai@6 @ai-sdk/mcp@1 @ai-sdk/openai-compatible@2
import { json } from 'node:stream/consumers';
import { createMCPClient } from '@ai-sdk/mcp';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { stepCountIs, ToolLoopAgent } from 'ai';

// The defaults are the stand-in's. Any server that speaks OpenAI's chat completions will do.
const {
  AGENT_BASE_URL: baseURL = 'http://127.0.0.1:8787/v1',
  AGENT_API_KEY: apiKey = 'stand-in-key',
  AGENT_MODEL: model = 'stand-in',
} = process.env;

const task = await json(process.stdin);
const mcp = await createMCPClient({ transport: { type: 'http', url: task.mcp_url } });
const agent = new ToolLoopAgent({
  model: createOpenAICompatible({ name: 'agent', baseURL, apiKey })(model),
  instructions: 'Use the tools to answer the query. Be brief.',
  tools: await mcp.tools(),
  stopWhen: stepCountIs(task.max_tool_calls + 1),
});
const { text, totalUsage } = await agent.generate({ prompt: `<query>${task.query}</query>` });
await mcp.close();
console.log(JSON.stringify({ answer: text, tokens: totalUsage.totalTokens }));
