import type { JsonObject } from '../../core/json.js';
import type { Draft } from '../../core/research.js';
import type { JobState } from './researcher.js';
import { ended, joinParts, listAt, numberAt, sourcesIn, textAt, unfinished } from './vendor.js';

// The Responses format, which OpenAI made and Perplexity shares.

function partOf(part: JsonObject): Draft {
  const text = textAt(part, 'text');
  const points = [...text];
  const spans = listAt(part, 'annotations').flatMap((note) =>
    sourcesIn([note]).flatMap((source) => {
      const [start, end] = [numberAt(note, 'start_index'), numberAt(note, 'end_index')];
      // An annotation of a link in the text adds nothing, and its unit of length is uncertain.
      if (start === undefined || end === undefined || text.includes(source.url.replace(/[?#].*/s, ''))) return [];
      return { ...source, start: points.slice(0, start).join('').length, end: points.slice(0, end).join('').length };
    }),
  );
  return { text, spans };
}

/** `sources` adds what the vendor lists outside the text. */
export function responseState(body: JsonObject, sources: Omit<Draft, 'text'>): JobState | undefined {
  const status = textAt(body, 'status');
  if (status !== 'completed' && status !== 'incomplete')
    return unfinished(textAt(body, 'id'), status, textAt(body, 'error.message'));
  const messages = listAt(body, 'output', 'message').filter(({ phase }) => phase !== 'commentary');
  const parts = messages.flatMap((message) => listAt(message, 'content', 'output_text'));
  const draft = {
    ...joinParts(parts.map(partOf), '\n\n'),
    ...sources,
    unplaced: sourcesIn(parts.flatMap((part) => listAt(part, 'annotations'))),
    model: textAt(body, 'model'),
  };
  const [refusal] = messages.flatMap((message) => listAt(message, 'content', 'refusal'));
  if (refusal) return ended(draft, `refusal: ${textAt(refusal, 'refusal')}`);
  return ended(draft, status === 'incomplete' ? textAt(body, 'incomplete_details.reason') || status : undefined);
}
