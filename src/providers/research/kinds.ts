import type { ProviderKind } from '../provider.js';

export const RESEARCH_KINDS: ProviderKind[] = [];
