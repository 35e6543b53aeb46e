import { http } from './http.js';
import { local } from './local/local.js';
import type { ProviderKind } from './provider.js';

export const PROVIDER_KINDS: readonly ProviderKind[] = [http, local];
