import { builtIn } from './built-in.js';
import { file } from './file.js';
import { http } from './http.js';
import { local } from './local/local.js';
import { mcp } from './mcp/mcp.js';
import { userModule } from './module.js';
import { noSearch } from './no-search.js';
import type { ProviderKind } from './provider.js';
import { RESEARCH_KINDS } from './research/kinds.js';
import { VENDOR_KINDS } from './vendors/kinds.js';

export const PROVIDER_KINDS: readonly ProviderKind[] = [
  ...VENDOR_KINDS,
  http,
  mcp,
  userModule,
  local,
  file,
  noSearch,
  builtIn,
  ...RESEARCH_KINDS,
];
