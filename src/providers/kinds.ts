import { file } from './file.js';
import { http } from './http.js';
import { local } from './local/local.js';
import { noSearch } from './no-search.js';
import type { ProviderKind } from './provider.js';
import { RESEARCH_KINDS } from './research/kinds.js';

export const PROVIDER_KINDS: readonly ProviderKind[] = [http, local, file, noSearch, ...RESEARCH_KINDS];
