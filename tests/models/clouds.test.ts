import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { valuesOf } from '../support/model-run.js';
import { project } from '../support/project.js';
import { serve } from '../support/server.js';
import { agentOn, KEY, lookupOn, WIRES } from './wires.js';

const TOKEN = 'ya29.token-0123456789';
const serving = (wire, more = {}) =>
  serve(({ body }) => ({ ...WIRES[wire].reply(!body.includes('It is answer0')), ...more }));

/** A credentials file of Google's that is exchanged for a token at a server of ours. */
async function googleCredentials() {
  const exchange = await serve(() => ({ access_token: TOKEN, token_type: 'Bearer', expires_in: 3600 }));
  const folder = project({ subject: 'who-we-are' });
  const credentials = {
    type: 'external_account',
    audience: '//iam.googleapis.com/pool',
    subject_token_type: 'urn:ietf:params:oauth:token-type:jwt',
    token_url: `${exchange.url}/token`,
    credential_source: { file: folder.path('subject') },
  };
  folder.write('google.json', JSON.stringify(credentials));
  return `GOOGLE_APPLICATION_CREDENTIALS=${folder.path('google.json')}\nGOOGLE_CLOUD_PROJECT=ours\n`;
}

describe('a model in a cloud', () => {
  it.each([
    [undefined, 'OpenAI Responses', '/openai/v1/responses'],
    ['chat', 'OpenAI Chat Completions', '/openai/v1/chat/completions'],
  ])('on Azure, with api %s', async (api, wire, path) => {
    const server = await serving(wire);
    const values = valuesOf(await (await agentOn(server, { use: 'azure:gpt-5-mini', api })).run(), 'alpha');
    expect(values.accuracy).toBe(1);
    expect(values.answer_cost_usd).toBeCloseTo(2 * WIRES[wire].usd, 7);
    expect(server.requests[0]).toMatchObject({ path, headers: { 'api-key': KEY } });
  });

  it.each([
    ['gemini-3-flash-preview', 'Google', 'google/models/gemini-3-flash-preview:generateContent', 'signature-1'],
    ['claude-sonnet-4-6', 'Anthropic', 'anthropic/models/claude-sonnet-4-6:rawPredict', '"signature":"sig"'],
  ])("%s on Vertex, with Google's default credentials", async (model, wire, path, returned) => {
    const server = await serving(wire, { echo: TOKEN });
    const settings = { use: 'vertex', model, api_key: undefined, region: 'europe-west4' };
    const { run, filesWith } = await agentOn(server, settings, await googleCredentials());
    const values = valuesOf(await run(), 'alpha');
    expect(values.accuracy).toBe(1);
    expect(values.answer_cost_usd).toBeCloseTo(2 * WIRES[wire].usd, 7);
    expect(server.requests[0].path).toBe(`/v1/projects/ours/locations/europe-west4/publishers/${path}`);
    expect(server.requests[0].headers.authorization).toBe(`Bearer ${TOKEN}`);
    expect(server.requests[0].headers).not.toHaveProperty('x-goog-api-key');
    expect(server.requests[1].body).toContain(returned);
    expect(filesWith(TOKEN)).toEqual([]);
  });

  it('on Bedrock, with a profile', async () => {
    vi.stubEnv('AWS_EC2_METADATA_DISABLED', 'true');
    onTestFinished(() => vi.unstubAllEnvs());
    const secrets = `[team]\naws_access_key_id = AKIDPROFILE1\naws_secret_access_key = ${KEY}\naws_session_token = ${TOKEN}\n`;
    const env = `AWS_PROFILE=team\nAWS_SHARED_CREDENTIALS_FILE=${project({ credentials: secrets }).path('credentials')}\n`;
    const server = await serving('Bedrock, signed', { echo: TOKEN });
    const { run, filesWith } = await agentOn(server, WIRES['Bedrock, signed'].model, env);
    expect(valuesOf(await run(), 'alpha').accuracy).toBe(1);
    expect(server.requests[1].headers.authorization).toMatch(/^AWS4-HMAC-SHA256 Credential=AKIDPROFILE1\//);
    expect(filesWith(TOKEN)).toEqual([]);
  });

  it.each([
    ['azure:ours', /AZURE_RESOURCE_NAME/],
    ['vertex:gemini-3.6-flash', /GOOGLE_CLOUD_PROJECT/],
  ])('%s is refused without its address', async (use, message) => {
    const { run } = await lookupOn({}, { use, api_key: undefined });
    await expect(run()).rejects.toThrow(message);
  });
});

describe("the makers' prompt cache", () => {
  const cached = {
    input_tokens: 100,
    cache_read_input_tokens: 9000,
    cache_creation_input_tokens: 1000,
    output_tokens: 0,
  };

  it.each([
    ['Anthropic', {}, '"cache_control":{"type":"ephemeral"}'],
    ['Bedrock, with a key', {}, '"cachePoint"'],
    ['OpenRouter', { use: 'openrouter:anthropic/claude-sonnet-4.6' }, '"cache_control":{"type":"ephemeral"}'],
    ['OpenAI Responses', {}, '"prompt_cache_key"'],
  ])('is asked for on %s in every turn of an agent, and not for a single prompt', async (wire, more, mark) => {
    const server = await serving(wire);
    const model = { ...WIRES[wire].model, ...more };
    await (await lookupOn(server, model, { protocol: 'agent', max_tool_calls: 2 })).run();
    await (await lookupOn(server, model)).run();
    expect(server.requests.map(({ body }) => body.includes(mark))).toEqual([true, true, false]);
  });

  it.each([
    [{}, (100 * 3 + 9000 * 0.3 + 1000 * 3.75) / 1e6],
    [{ usd_per_1m_input: 6, usd_per_1m_output: 30 }, (100 * 6 + 9000 * 0.6 + 1000 * 7.5) / 1e6],
  ])('is priced as such, with the prices %j', async (prices, usd) => {
    const server = await serving('Anthropic', { usage: cached });
    const report = await (await lookupOn(server, { ...WIRES.Anthropic.model, ...prices })).run();
    expect(valuesOf(report, 'alpha').answer_cost_usd).toBeCloseTo(usd, 9);
  });
});
