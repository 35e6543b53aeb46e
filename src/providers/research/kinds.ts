import type { ProviderKind } from '../provider.js';
import { anthropic } from './anthropic.js';
import { exa } from './exa.js';
import { gemini } from './gemini.js';
import { researchKind } from './kind.js';
import { openai } from './openai.js';
import { parallel } from './parallel.js';
import { perplexity } from './perplexity.js';
import { tavily } from './tavily.js';

const VENDORS = [openai, gemini, perplexity, parallel, exa, tavily, anthropic];

export const RESEARCH_KINDS: ProviderKind[] = VENDORS.map(researchKind);
