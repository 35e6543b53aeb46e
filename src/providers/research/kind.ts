import * as z from 'zod';
import type { Failure, Reply, SentRequest } from '../../core/exchange.js';
import { digest, isObject, type JsonObject, merge } from '../../core/json.js';
import { jsonOf, statusFailure } from '../../http/classify.js';
import { kindByWording, wordsIn } from '../../http/refusals.js';
import { encode, endpointOf, rebase, requireHttpUrl } from '../address.js';
import { unreadable } from '../hits.js';
import type { Provider, ProviderContext, ProviderKind, ProviderSpec } from '../provider.js';
import { credential, requireCredential } from '../vendors/kind.js';
import { costOf } from './cost.js';
import type { JobReading, JobRequest } from './researcher.js';
import type { ResearchVendor, Tariff } from './vendor.js';

const usd = (about: string) => z.coerce.number().min(0).optional().describe(about);
const CAP = { max_job_usd: usd('What the budget sets aside for one job.') };
const RATES = {
  usd_per_1m_input: usd('The price of a million input tokens.'),
  usd_per_1m_output: usd('The price of a million output tokens.'),
  usd_per_1k_searches: usd('The price of 1,000 searches within a job.'),
};

const bodiesOf = (replies: Reply[]): JsonObject[] => replies.map(jsonOf).filter(isObject);

/** The list prices, under those that the user set. */
function tariffFor(spec: ProviderSpec, listed: Tariff): Tariff {
  const own = z.object({ ...CAP, ...RATES }).parse(spec);
  if (spec.usd_per_1k !== undefined) return { perJob: spec.usd_per_1k / 1000, worst: own.max_job_usd };
  return {
    ...listed,
    per1mInput: own.usd_per_1m_input ?? listed.per1mInput,
    per1mOutput: own.usd_per_1m_output ?? listed.per1mOutput,
    per1kSearches: own.usd_per_1k_searches ?? listed.per1kSearches,
    worst: own.max_job_usd ?? listed.worst,
  };
}

function refusalIn(vendor: ResearchVendor, reply: Reply, query: string): Failure | null {
  const failure = statusFailure(reply, query);
  const kind = vendor.meaning?.(reply.status, reply.body.toString('utf8', 0, 4000));
  return failure && kind ? { ...failure, kind } : failure;
}

function read(vendor: ResearchVendor, tariff: Tariff, reply: Reply, request: JobRequest, query: string): JobReading {
  const failure = refusalIn(vendor, reply, query);
  if (failure) return { ok: false, failure };
  const json = jsonOf(reply);
  if (!isObject(json)) return unreadable(`${vendor.title}'s reply is not a JSON object.`);
  const earlier = request.kind === 'submit' ? bodiesOf(request.earlier) : [];
  const state = vendor.state(json, earlier);
  if (!state) return unreadable(`${vendor.title}'s reply names no job. It has: ${Object.keys(json).join(', ')}.`);
  const cost = costOf(tariff, [...earlier, json].map(vendor.usage), state.status === 'done');
  if (state.status !== 'failed') return { ok: true, state, cost };
  const account = kindByWording(`${state.message}\n${wordsIn(json.error)}`, query);
  // A job that the account could not start counts nothing, and costs nothing.
  const unstarted = account && cost.inputTokens === undefined;
  return { ok: true, state: { ...state, account }, cost: unstarted ? { ...cost, listUsd: cost.listUsd ?? 0 } : cost };
}

function create(vendor: ResearchVendor, spec: ProviderSpec, { env }: ProviderContext): Provider {
  const { name, mode = '', params, base_url } = spec;
  const key = credential(spec.api_key, vendor.keys, env);
  const url = rebase(vendor.origin + vendor.path, base_url);
  const fields = (query: string, earlier: Reply[]): JsonObject =>
    merge(vendor.fields(query, mode, bodiesOf(earlier)), params);
  const toHttp = (request: JobRequest): SentRequest => {
    const headers = { accept: 'application/json', ...vendor.headers(key?.value ?? '') };
    if (request.kind !== 'submit') {
      const method = request.kind === 'cancel' ? 'POST' : 'GET';
      return { method, url: `${url}/${encode(request.id)}${vendor.suffixes[request.kind]}`, headers };
    }
    const body = JSON.stringify(fields(request.query.query, request.earlier));
    return { method: 'POST', url, headers: { ...headers, 'content-type': 'application/json' }, body };
  };
  // `params` can choose a dearer model, so the price follows what is really sent.
  const tariff = tariffFor(spec, vendor.tariff(fields('', [])));
  const { perJob, likely, worst } = tariff;
  return {
    endpoint: endpointOf(url),
    price: perJob === undefined ? null : { usdPer1k: perJob * 1000, ...vendor.prices },
    mayCharge: perJob !== 0,
    caveats: vendor.caveats,
    key,
    rateGroup: `${vendor.use} ${digest(key?.value ?? '', 12)}`,
    async open({ live }) {
      if (!live) return {};
      requireHttpUrl(base_url ?? vendor.origin, name);
      requireCredential(key, 'api_key', name);
      return {};
    },
    research: {
      usd: perJob ?? likely ?? null,
      worstUsd: worst ?? perJob ?? null,
      synchronous: vendor.suffixes.poll === undefined,
      cancels: vendor.suffixes.cancel !== undefined,
      notice: vendor.notice,
      send: (request, outlet) => outlet.http.send(toHttp(request), outlet),
      read: (reply, request, query = '') => read(vendor, tariff, reply, request, query),
    },
  };
}

/** Makes a research vendor something that `use:` can name. */
export function researchKind(vendor: ResearchVendor): ProviderKind {
  const { use, modes, title, terms } = vendor;
  const settings = vendor.metered ? { ...CAP, ...RATES } : CAP;
  const readingKeys = Object.keys(settings);
  return { use, modes, facts: { title, terms }, settings, readingKeys, create: (...given) => create(vendor, ...given) };
}
