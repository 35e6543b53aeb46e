import type { Config } from '../../config/config.js';
import type { ModelEntry } from '../../config/models.js';
import { VENDORS } from '../../models/vendors.js';

export type Refuse = (message: string, fix: string) => never;

export function regionOf({ env }: Config, { use, region }: ModelEntry): string {
  if (use === 'vertex') return region ?? env.GOOGLE_VERTEX_LOCATION ?? env.GOOGLE_CLOUD_LOCATION ?? 'global';
  return region ?? env.AWS_REGION ?? env.AWS_DEFAULT_REGION ?? 'us-east-1';
}

function vertexHost(region: string): string {
  if (region === 'global') return 'aiplatform.googleapis.com';
  return ['us', 'eu'].includes(region)
    ? `aiplatform.${region}.rep.googleapis.com`
    : `${region}-aiplatform.googleapis.com`;
}

/** The vendor's own address. A part that nothing gives stays in braces. */
function usualUrl(config: Config, entry: ModelEntry, keyed: boolean): string | undefined {
  const { env } = config;
  const region = regionOf(config, entry);
  // A key of Vertex belongs to its project, and has an address that names none.
  if (entry.use === 'vertex' && keyed) return 'https://aiplatform.googleapis.com/v1/publishers/google';
  const parts: Record<string, string | undefined> = {
    region,
    host: vertexHost(region),
    resource: env.AZURE_RESOURCE_NAME,
    project: entry.project ?? env.GOOGLE_VERTEX_PROJECT ?? env.GOOGLE_CLOUD_PROJECT,
    maker: entry.model.startsWith('claude') ? 'anthropic' : 'google',
  };
  return VENDORS[entry.use].baseUrl?.replace(/\{(\w+)\}/g, (blank, name) => parts[name] || blank);
}

const BLANKS: Record<string, string> = {
  '{resource}': "Set base_url to your resource's endpoint, or export AZURE_OPENAI_ENDPOINT or AZURE_RESOURCE_NAME.",
  '{project}': 'Set "project", or export GOOGLE_CLOUD_PROJECT.',
};

/** Where a model is reached. An address with no path gets the vendor's usual one. */
export function baseUrlOf(config: Config, entry: ModelEntry, keyed: boolean, refuse: Refuse): string {
  const usual = usualUrl(config, entry, keyed);
  const variable = VENDORS[entry.use].baseUrlVariable ?? '';
  const given = (entry.base_url ?? config.env[variable] ?? usual ?? '').replace(/(?<!\/)\/+$/, '');
  const url = /^https?:\/\/[^/?#]+$/i.test(given) ? given + (usual?.replace(/^https?:\/\/[^/]+/, '') ?? '') : given;
  const blank = Object.keys(BLANKS).find((name) => url.includes(name));
  if (blank) refuse(`Model "${entry.model}" has no ${blank.slice(1, -1)}.`, BLANKS[blank] ?? '');
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url))
    refuse(
      `Model "${entry.model}" needs an http(s) "base_url".`,
      'Write it in full, such as http://127.0.0.1:8080/v1.',
    );
  return url;
}
