import { isObject, type JsonObject } from '../../core/json.js';
import type { Draft } from '../../core/research.js';
import { valueAt } from '../hits.js';
import { anthropic } from './anthropic.js';
import { exa } from './exa.js';
import { gemini } from './gemini.js';
import { openai } from './openai.js';
import { parallel } from './parallel.js';
import { perplexity } from './perplexity.js';
import { tavily } from './tavily.js';
import { listAt, numberedIn, type ResearchVendor, textAt } from './vendor.js';

const TEXT_FIELDS = ['report', 'text', 'article', 'answer', 'content', 'output', 'response'];

function vendorOf(body: JsonObject): ResearchVendor | undefined {
  if (body.choices || listAt(body, 'output', 'search_results').length > 0) return perplexity;
  if (Array.isArray(body.output)) return openai;
  if (body.steps || body.outputs || body.candidates) return gemini;
  if (body.stop_reason) return anthropic;
  if (body.basis || valueAt(body, 'output.basis')) return parallel;
  if (isObject(body.output)) return exa;
  return body.request_id ? tavily : undefined;
}

/** The report in a saved JSON object: a vendor's whole reply, or a text with its `sources`. */
export function draftIn(body: JsonObject): Draft | undefined {
  const vendor = vendorOf(body);
  if (vendor) {
    // A paused turn that was saved will never go on.
    const state = vendor.state(body.stop_reason === 'pause_turn' ? { ...body, stop_reason: 'paused' } : body, []);
    if (state?.status === 'done') return state.draft;
  }
  const text = TEXT_FIELDS.map((name) => body[name]).find((value) => typeof value === 'string');
  if (text === undefined) return undefined;
  const listed = body.sources ?? body.citations ?? [];
  // A spreadsheet holds the whole list in one cell.
  const items =
    typeof listed === 'string' ? (listed.match(/https?:\/\/.+?(?=[,;|]?(?:[\s"]|$)|[,;|]http|'[,\]])/g) ?? []) : listed;
  const sources = [items].flat().map((item) => (isObject(item) ? item : { url: item }));
  const numbered = numberedIn(sources, (source) => textAt(source, 'marker').replace(/\D/g, ''));
  return { text, numbered, unplaced: numbered.map(({ url, title }) => ({ url, title })) };
}
