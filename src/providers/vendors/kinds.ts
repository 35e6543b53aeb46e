import type { ProviderKind } from '../provider.js';
import { autobound } from './autobound.js';
import { brave } from './brave.js';
import { datahyena } from './datahyena.js';
import { exa } from './exa.js';
import { firecrawl } from './firecrawl.js';
import { jina } from './jina.js';
import { keenable } from './keenable.js';
import { vendorKind } from './kind.js';
import { linkup } from './linkup.js';
import { nimble } from './nimble.js';
import { octen } from './octen.js';
import { parallel } from './parallel.js';
import { perplexity } from './perplexity.js';
import { predictleads } from './predictleads.js';
import { rapidapiGoogle } from './rapidapi-google.js';
import { searxng } from './searxng.js';
import { seltz } from './seltz.js';
import { serpapi } from './serpapi.js';
import { serper } from './serper.js';
import { tavily } from './tavily.js';
import { tinyfish } from './tinyfish.js';
import { valyu } from './valyu.js';
import { wikipedia } from './wikipedia.js';
import { you } from './you.js';

const VENDORS = [
  parallel,
  tavily,
  exa,
  brave,
  perplexity,
  serper,
  serpapi,
  linkup,
  firecrawl,
  you,
  valyu,
  jina,
  tinyfish,
  nimble,
  keenable,
  octen,
  rapidapiGoogle,
  searxng,
  wikipedia,
  seltz,
  autobound,
  datahyena,
  predictleads,
];

export const VENDOR_KINDS: readonly ProviderKind[] = VENDORS.map(vendorKind);

/** Every variable that may hold a search vendor's key. */
export const VENDOR_VARIABLES: readonly string[] = VENDORS.flatMap(({ keys, tokens = [] }) => [...keys, ...tokens]);
