import { answeredBy, type Config, perConfig, requireVariables } from '../../config/config.js';
import type { Path } from '../../config/issues.js';
import { type ModelEntry, modelEntry } from '../../config/models.js';
import type { ProviderEntry } from '../../config/providers.js';
import { configOfRow } from '../../config/row-config.js';
import { memo } from '../../core/collections.js';
import { InputError } from '../../core/errors.js';
import type { Purpose } from '../../core/exchange.js';
import { canonicalJson, digest } from '../../core/json.js';
import type { Scoring } from '../../core/run.js';
import { temperatureSent } from '../../models/conversation.js';
import { MODEL_VENDORS, type Model } from '../../models/model.js';
import { priceOf } from '../../models/price.js';
import { VENDORS } from '../../models/vendors.js';
import { endpointOf, isLoopback } from '../../providers/address.js';
import type { Estimate } from '../estimate.js';
import { baseUrlOf, type Refuse, regionOf } from './address.js';

function openModel(config: Config, entry: ModelEntry, path: Path): Model {
  const { env, settings } = config;
  const refuse: Refuse = (message, fix) => {
    throw new InputError(config.locate(path, message, fix));
  };
  const vendor = VENDORS[entry.use];
  const name = `${entry.use}:${entry.model}`;
  const variable = vendor.keyVariables.find((candidate) => env[candidate]) ?? vendor.keyVariables[0];
  const claudeOnVertex = entry.use === 'vertex' && entry.model.startsWith('claude');
  // Vertex takes a key for Google's own models only.
  const key = entry.api_key ?? (claudeOnVertex ? undefined : env[variable ?? '']?.trim());
  const baseUrl = baseUrlOf(config, entry, Boolean(key) && !claudeOnVertex, refuse);
  const { AWS_ACCESS_KEY_ID: accessKeyId, AWS_SECRET_ACCESS_KEY: secretAccessKey, AWS_SESSION_TOKEN } = env;
  const signs = entry.use === 'bedrock' && !key && accessKeyId && secretAccessKey;
  const cloud = vendor.cloud !== undefined && !key && !signs;
  if (variable && !key && !signs && !cloud && !isLoopback(baseUrl))
    refuse(`${name} needs a key, and ${variable} is not set.`, 'Export it, or put it in a .env file.');
  if (key && !/^[ -~]+$/.test(key)) refuse(`The key of ${name} holds a character that no key has.`, 'Copy it again.');
  const {
    usd_per_1m_input: input,
    usd_per_1m_output: output,
    usd_per_1m_cached_input: cachedInput,
    reasoning_effort: reasoningEffort,
  } = entry;
  if ((input === undefined) !== (output === undefined) || (input === undefined && cachedInput !== undefined))
    refuse(`${name} has half a price.`, 'Set both usd_per_1m_input and usd_per_1m_output.');

  // Gateways that stand in for OpenAI all speak Chat Completions, and few speak Responses.
  const usualWire =
    entry.use === 'openai' && baseUrl !== vendor.baseUrl ? 'chat' : claudeOnVertex ? 'anthropic' : vendor.wire;
  const wire = (vendor.wire === 'responses' && entry.api) || usualWire;
  const temperature =
    entry.temperature === 'default' ? undefined : (entry.temperature ?? (reasoningEffort ? undefined : 0));
  const asked = { wire, temperature, reasoningEffort, maxOutputTokens: entry.max_output_tokens };
  const credentials = signs ? { accessKeyId, secretAccessKey, sessionToken: AWS_SESSION_TOKEN } : {};
  return {
    ...asked,
    name,
    vendor: entry.use,
    id: entry.model,
    wireIsSet: entry.api !== undefined,
    concessions: [],
    baseUrl,
    key,
    cloud: cloud ? { ...env, GOOGLE_CLOUD_PROJECT: /projects\/([^/]+)/.exec(baseUrl)?.[1] } : undefined,
    keyName: signs ? 'AWS_ACCESS_KEY_ID' : (cloud && vendor.cloud) || (!entry.api_key && variable) || 'its api_key',
    aws: entry.use === 'bedrock' ? { region: regionOf(config, entry), ...credentials } : undefined,
    usdPer1m: input === undefined || output === undefined ? undefined : { input, output, cachedInput },
    mayCharge: !isLoopback(baseUrl),
    ratePerSecond: entry.rate_per_second,
    concurrency: entry.concurrency ?? settings.concurrency,
    timeoutSeconds: entry.timeout_seconds,
    identity: digest({ ...asked, name, endpoint: endpointOf(baseUrl) }, 8),
  };
}

/** A key in the environment stands in for `models` where there is no settings file, or where the protocol cannot do without. */
function entriesOf(config: Config): { answer?: ModelEntry; judge?: ModelEntry[] } {
  const { file, env, settings } = config;
  if (settings.models) return settings.models;
  if (file !== undefined && answeredBy(config) !== 'model') return {};
  const use = MODEL_VENDORS.find(
    (vendor) => VENDORS[vendor].usual && VENDORS[vendor].keyVariables.some((variable) => env[variable]),
  );
  const found = use && modelEntry.parse({ use, model: VENDORS[use].usual });
  return found ? { answer: found, judge: [found] } : {};
}

/** The settings with the model that an earlier release took for this key, where none is named and the default has moved. */
export function formerDefault(config: Config): Config | undefined {
  const use = config.settings.models ? undefined : entriesOf(config).answer?.use;
  const model = use && VENDORS[use].formerly;
  if (!model) return undefined;
  const entry = modelEntry.parse({ use, model });
  return { ...config, settings: { ...config.settings, models: { answer: entry, judge: [entry] } } };
}

/** Whether a scoring was made with the model that these settings name. */
export function hadModelsOf({ settings }: Config, { recipe }: Scoring): boolean {
  return canonicalJson(recipe?.settings.models ?? null).includes(`"model":"${settings.models?.answer?.model}"`);
}

/** Where every row names its own answering model, the run needs none, and the first row's stands for it. */
const leadingRow = ({ providers }: Config): ProviderEntry | undefined =>
  providers.every(({ spec }) => spec.answer_model) ? providers[0] : undefined;

export const hasAnswerModel = (config: Config): boolean => Boolean(entriesOf(config).answer ?? leadingRow(config));

/** @throws InputError if there is none, or it cannot be used as set up. */
export const answerModel: (config: Config) => Model = perConfig((config): Model => {
  if (config.rowModel) return openModel(config, config.rowModel.entry(), config.rowModel.path);
  const { answer } = entriesOf(config);
  if (!answer) {
    const row = leadingRow(config);
    if (row) return answerModel(configOfRow(config, row));
    throw new InputError(
      config.locate(
        ['models'],
        'This needs a model that answers, and none is set.',
        'Add "models: { answer: openai:gpt-5.6-terra }" to searchproof.yaml, or use "protocol: retrieval".',
      ),
    );
  }
  requireVariables(config, ['models', 'answer']);
  return openModel(config, answer, ['models', 'answer']);
});

const recorded = perConfig(() => new Map<string, Model>());

/** A model as a scoring's recipe has it. It has no key, and serves only to read stored replies. */
export function recordedModel(config: Config, entry: unknown): Model {
  return memo(recorded(config), digest(entry ?? null), () => {
    const { data } = modelEntry.safeParse(entry);
    if (!data) throw new InputError('The run does not say which model answered.');
    return openModel(config, { ...data, api_key: 'none' }, ['models', 'answer']);
  });
}

/** None, one, or a panel. @throws InputError if one cannot be used as set up. */
export const judgeModels = perConfig((config): Model[] => {
  requireVariables(config, ['models', 'judge']);
  const judges = (entriesOf(config).judge ?? []).map((entry, at) => openModel(config, entry, ['models', 'judge', at]));
  const twin = judges.find((judge, at) => judges.findIndex(({ identity }) => identity === judge.identity) < at);
  if (twin)
    throw new InputError(
      config.locate(['models', 'judge'], `${twin.name} is on the panel twice.`, 'A judge has one vote: remove one.'),
    );
  return judges;
});

/** A model and the settings that change its replies, for a run's method. */
export async function describeModel(model: Model): Promise<string> {
  const { name, reasoningEffort, identity } = model;
  const temperature = await temperatureSent(model);
  const effort = reasoningEffort ? `, reasoning effort ${reasoningEffort}` : '';
  return `${name} (temperature ${temperature ?? 'default'}${effort}, setup ${identity})`;
}

/** The size of a typical call, and how many are expected. */
export interface Workload {
  calls: number;
  inputTokens: number;
  outputTokens: number;
}

export function estimateModel(model: Model, purpose: Purpose, workload: Workload): Estimate {
  const { calls, inputTokens, outputTokens } = workload;
  const cost = (tokens: number, times: number): number | null => {
    const usd = priceOf(model, { input_tokens: Math.ceil(inputTokens), output_tokens: Math.ceil(tokens) });
    return usd === null ? null : usd * times;
  };
  const usd = cost(Math.min(outputTokens, model.maxOutputTokens), calls);
  // A call gives back what it did not use of its cap, so calls made one after another need room for only one cap.
  const worstUsd = usd === null ? null : usd + (cost(model.maxOutputTokens, 1) ?? 0);
  const priceFix = `Set usd_per_1m_input and usd_per_1m_output on model "${model.name}" (0 if it is free).`;
  return { target: model.name, purpose, calls, usd, worstUsd, mayCharge: model.mayCharge, priceFix };
}

/** For estimates: what a model typically reads of one hit. */
export function typicalHitTokens({ settings }: Config): number {
  return 30 + Math.min(settings.max_hit_characters, 1600) / 4;
}
