import { InputError } from '../core/errors.js';
import { listOf } from '../core/words.js';
import { valueAt } from './columns.js';
import type { LogOptions, LogReading } from './log-reading.js';
import { derivedId } from './rows.js';
import { newSearches, REMEMBERED } from './sightings.js';
import type { Span } from './spans.js';
import { questionOf, toolCalls } from './traces.js';

const RECORD_ARGUMENTS = "Tracers often leave out or hide a tool's arguments unless they are told to record content.";

const listed = (names: Set<string>): string => listOf([...names].slice(0, 30));

export interface TraceReader {
  read(line: number, span: Span): void;
  /** False if the traces hold no tool's call at all. @throws InputError if they hold only those of other tools. */
  finish(): boolean;
}

function offerFrom(
  { offer, keeps }: LogReading,
  { map = {} }: LogOptions,
  line: number,
  span: Span,
  query: string,
): void {
  if (!keeps(span.fields)) return;
  const type = map.type === undefined ? '' : String(valueAt(span.fields, map.type) ?? '').trim();
  offer(line, { query, type, count: 1, row: (text) => ({ id: derivedId(text), query: text, ...(type && { type }) }) });
}

/** Takes the input of each call of a search tool. */
export function searchReader(reading: LogReading, options: LogOptions): TraceReader {
  const { file, notes, skip } = reading;
  const { tools } = options;
  const [searchTools, otherTools] = [new Set<string>(), new Set<string>()];
  const isNew = newSearches();
  return {
    read(line, span) {
      for (const call of toolCalls(span, tools)) {
        const { tool, isSearch, queries } = call;
        const isWanted = tools ? tools.includes(tool) : isSearch;
        (isWanted ? searchTools : otherTools).add(tool);
        if (!isWanted || !reading.keeps(span.fields)) continue;
        if (queries.length === 0)
          skip({ file, line, message: `A call of ${tool} shows no query.`, fix: RECORD_ARGUMENTS });
        for (const query of queries.filter((text) => isNew(call, text))) offerFrom(reading, options, line, span, query);
      }
    },
    finish() {
      const missing = tools?.find((tool) => !searchTools.has(tool));
      if (missing !== undefined || (searchTools.size === 0 && otherTools.size > 0)) {
        const all = listed(new Set([...searchTools, ...otherTools]));
        const message = `The traces hold no call of ${missing ?? 'a search tool'}. ${all ? `Their tools are ${all}.` : 'They show no tools.'}`;
        throw new InputError({
          file,
          message,
          fix: "Name one with --tool, or draw the users' questions with --take question.",
        });
      }
      if (searchTools.size > 0)
        notes.add(`Read the calls of ${listed(searchTools)}. --take question draws what the users asked.`);
      if (otherTools.size > 0) notes.add(`Not taken for searches: ${listed(otherTools)}. --tool chooses.`);
      return searchTools.size > 0;
    },
  };
}

/** Takes one question from each trace: that of its root, or else of its first span that shows one. */
export function questionReader(reading: LogReading, options: LogOptions): TraceReader {
  const open = new Map<string, { line: number; span: Span; question: string }>();
  function close(): void {
    for (const { line, span, question } of open.values()) offerFrom(reading, options, line, span, question);
    open.clear();
  }
  return {
    read(line, span) {
      const key = span.traceId || `line ${line}`;
      const earlier = open.get(key);
      const question = earlier && (earlier.span.isRoot || !span.isRoot) ? undefined : questionOf(span);
      if (question === undefined) return;
      // The spans of one trace are exported close together, so older traces are complete.
      if (open.size >= REMEMBERED && !earlier) close();
      open.set(key, { line, span, question });
    },
    finish() {
      close();
      reading.notes.add("Read the user's question from each trace.");
      return true;
    },
  };
}
