import type { SearchTool } from '../models/search-tool.js';
import { GEMINI_TERMS } from './research/gemini.js';

const CITATIONS =
  'are reported to ask that citations be shown to end users. What they say of storing results is not known here, and every reply is stored: check your agreement.';

/** What each maker's terms say of its own search tool. */
export const SEARCH_TERMS: Record<SearchTool['maker'], string> = {
  OpenAI: `OpenAI's terms for its search tool ${CITATIONS}`,
  Anthropic: `Anthropic's terms for its search tool ${CITATIONS}`,
  Google: GEMINI_TERMS,
};
