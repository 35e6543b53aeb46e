import type { JsonObject } from '../../core/json.js';
import type { Draft, Source } from '../../core/research.js';
import { valueAt } from '../hits.js';
import type { JobState } from './researcher.js';
import { ended, joinParts, listAt, numberAt, type ResearchVendor, sourcesIn, textAt, unfinished } from './vendor.js';

const AGENTS: Record<string, string> = {
  standard: 'deep-research-preview-04-2026',
  max: 'deep-research-max-preview-04-2026',
  // Its own agent is shut down, and Google names this one as its successor.
  pro: 'deep-research-preview-04-2026',
};

export const GEMINI_TERMS =
  "Google's terms (ai.google.dev/gemini-api/terms) restrict storing and analysing grounded results, and following their links by program.";

/** Gemini counts in UTF-8 bytes, and leaves out a 0. */
function spanIn(text: string, source: Source, start = 0, end = start): NonNullable<Draft['spans']>[number] {
  const bytes = Buffer.from(text);
  return { ...source, start: bytes.toString('utf8', 0, start).length, end: bytes.toString('utf8', 0, end).length };
}

function partOf(part: JsonObject): Draft {
  const text = textAt(part, 'text');
  const spans = listAt(part, 'annotations').flatMap((note) =>
    sourcesIn([note]).map((source) => spanIn(text, source, numberAt(note, 'start_index'), numberAt(note, 'end_index'))),
  );
  return { text, spans };
}

/** A reply of generateContent with search grounding, in which answers were saved. */
function groundedState(body: JsonObject): JobState {
  const [candidate] = listAt(body, 'candidates');
  const chunks = listAt(candidate, 'groundingMetadata.groundingChunks').map((chunk) => ({
    url: textAt(chunk, 'web.uri'),
    title: textAt(chunk, 'web.title'),
  }));
  const parts = listAt(candidate, 'content.parts').map((part, at): Draft => {
    const text = part.thought ? '' : textAt(part, 'text');
    const spans = listAt(candidate, 'groundingMetadata.groundingSupports')
      .filter((support) => (numberAt(support, 'segment.partIndex') ?? 0) === at)
      .flatMap(({ groundingChunkIndices: indices, segment }) =>
        sourcesIn([indices].flat().map((index) => chunks[Number(index)])).map((source) =>
          spanIn(text, source, numberAt(segment, 'startIndex'), numberAt(segment, 'endIndex')),
        ),
      );
    return { text, spans };
  });
  const reason = textAt(candidate, 'finishReason') || 'STOP';
  const draft = { ...joinParts(parts), consulted: sourcesIn(chunks), model: textAt(body, 'modelVersion') };
  return ended(draft, reason === 'STOP' ? undefined : reason);
}

export const gemini: ResearchVendor = {
  use: 'gemini-research',
  title: 'Gemini',
  terms: GEMINI_TERMS,
  notice: `${GEMINI_TERMS} Read them before you go on.`,
  caveats: [
    'Its links are redirects that hide the page. Unless they are followed, its citations cannot be checked, and two links to one page count as two.',
  ],
  modes: Object.keys(AGENTS),
  origin: 'https://generativelanguage.googleapis.com',
  keys: ['GEMINI_API_KEY', 'GOOGLE_API_KEY', 'GOOGLE_GENERATIVE_AI_API_KEY'],
  headers: (key) => ({ 'x-goog-api-key': key }),
  path: '/v1beta/interactions',
  suffixes: { poll: '', cancel: '/cancel' },
  prices: { source: "Google's estimate", date: '2026-04' },
  metered: true,
  // No token prices are listed, since the agents do not say which model they are billed as.
  tariff: ({ agent }) => ({
    per1kSearches: 14,
    ...(agent === AGENTS.max ? { likely: 5, worst: 14 } : { likely: 2, worst: 6 }),
  }),
  fields: (input, mode) => ({
    agent: AGENTS[mode],
    input,
    background: true,
    agent_config: { type: 'deep-research', visualization: 'off' },
  }),
  state(body) {
    if (body.candidates) return groundedState(body);
    const status = textAt(body, 'status');
    if (!['completed', 'incomplete', 'budget_exceeded'].includes(status)) {
      const errors = [body.error, ...listAt(body, 'errors'), ...listAt(body, 'steps').map(({ error }) => error)];
      const reason = errors.flatMap((error) => textAt(error, 'message') || []).join('; ');
      return unfinished(textAt(body, 'id'), status, reason);
    }
    const parts = body.steps
      ? listAt(body, 'steps', 'model_output').flatMap((step) => listAt(step, 'content', 'text'))
      : listAt(body, 'outputs', 'text');
    const model = textAt(body, 'agent') || textAt(body, 'model');
    return ended({ ...joinParts(parts.map(partOf), '\n\n'), model }, status === 'completed' ? undefined : status);
  },
  usage(body) {
    const tokens = (kind: string): number | undefined => numberAt(body, `usage.total_${kind}_tokens`);
    const [input, output] = [tokens('input'), tokens('output')];
    const counts = listAt(body, 'usage.grounding_tool_count').map((tool) => numberAt(tool, 'count') ?? 0);
    const queries = listAt(body, 'steps', 'google_search_call').flatMap((step) => valueAt(step, 'arguments.queries'));
    return {
      inputTokens: input === undefined ? undefined : input + (tokens('tool_use') ?? 0),
      cachedTokens: tokens('cached'),
      outputTokens: output === undefined ? undefined : output + (tokens('thought') ?? 0),
      // A research job always searches, so no count is an unknown count.
      searches: counts.reduce((total, count) => total + count, 0) || queries.length || undefined,
    };
  },
};
