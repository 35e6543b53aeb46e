import type { Hit } from '../../core/hit.js';
import type { JsonObject } from '../../core/json.js';
import type { Wire } from '../../models/model.js';
import { anthropic } from '../../providers/research/anthropic.js';
import { gemini } from '../../providers/research/gemini.js';
import { openai } from '../../providers/research/openai.js';

/** OpenAI signs each link that it cites, which would tell the judge whose answer this is. */
const unsigned = (text: string): string => text.replace(/[?&]utm_source=(openai|chatgpt\.com)\b(?![&=])/g, '');
const CITED_LINK = / ?\(\[[^\]\n]{1,200}\]\((https?:\/\/\S+?)\)\)/g;

/**
 * The answer without what the model said between searches, and the pages that it consulted. Like every other row's
 * answer, it has the addresses that it rests on only where it was asked to `cite`.
 */
export function readAnswer(
  wire: Wire,
  bodies: JsonObject[],
  cite: boolean,
): { answer: string; hits: Hit[] } | { failed: string } {
  const reader = wire === 'anthropic' ? anthropic : wire === 'google' ? gemini : openai;
  const state = reader.state({ status: 'completed', stop_reason: 'end_turn', ...bodies.at(-1) }, bodies.slice(0, -1));
  if (state?.status !== 'done')
    return { failed: state?.status === 'failed' ? state.message : 'The search gave no answer.' };
  const { text, spans = [], consulted = [], unplaced = [] } = state.draft;
  let answer = text;
  for (const { url, end } of cite ? spans.toSorted((a, b) => b.end - a.end) : [])
    answer = `${answer.slice(0, end)} (${url})${answer.slice(end)}`;
  const pages = [...consulted, ...spans, ...unplaced].map(({ url, title = '' }) => ({ url: unsigned(url), title }));
  return {
    answer: unsigned(answer)
      .replace(CITED_LINK, cite ? ' ($1)' : '')
      .trim(),
    hits: [...new Map(pages.map((page) => [page.url, { ...page, text: '', date: null }])).values()],
  };
}
