import { messageOf } from '../../core/errors.js';
import { isObject } from '../../core/json.js';
import { heldRows, takeItem } from './holder.js';
import { parseValue, valueEnd } from './json-value.js';
import { countLines, lineEnd, type Reading, type Scanner, skip } from './reading.js';

const GAP = /[\s,]*/y;
const REMARK = /(\/\/|#|```)[^\n]*|null\b/y;

type Parsed = { end: number } & ({ value: unknown } | { fault: string });

function attempt(text: string, start: number, end: number): Parsed {
  try {
    return { end, value: parseValue(text.slice(start, end)) };
  } catch (error) {
    return { end, fault: messageOf(error).replace(/, .* is not valid JSON$| in JSON at.*/s, '') };
  }
}

/** After a broken row, reading goes on at the next line that is indented no further than it was. */
function nextRow(text: string, start: number): number {
  const indent = text.slice(text.lastIndexOf('\n', start) + 1, start).search(/\S|$/);
  const next = new RegExp(`\\n[ \\t]{0,${indent}}[^\\s"}]`, 'g');
  next.lastIndex = start;
  return next.exec(text)?.index ?? text.length;
}

/** The lines on which the items of the list under `name` start. */
function itemLines(source: string, name: string, line: number): number[] {
  const lines: number[] = [];
  const key = JSON.stringify(name).replace(/[^\w"]/g, '\\$&');
  let at = source.indexOf('[', source.search(new RegExp(`${key}\\s*:\\s*\\[`))) + 1;
  for (let [counted, current] = [0, line]; ; ) {
    const start = skip(GAP, source, at);
    const end = '{"'.includes(source[start] ?? ']') ? valueEnd(source, start) : 'broken';
    if (typeof end !== 'number') return lines;
    current += countLines(source, counted, start);
    lines.push(current);
    [counted, at] = [start, end];
  }
}

/** JSONL, an array, objects printed over several lines, or one object that holds the rows. */
export function scanJson(reading: Reading): Scanner {
  let [line, values, openLists] = [1, 0, 0];

  function parseAt(text: string, start: number, last: boolean): Parsed | 'more' {
    if (openLists === 0 && text[start] === '{' && text[start - 1] !== '}') {
      const stop = lineEnd(text, start);
      const isLine = text[stop - 1] === '}' && stop - start < 400;
      const whole = isLine ? attempt(text, start, stop) : undefined;
      if (whole && 'value' in whole) return whole;
    }
    const end = '{["'.includes(text.charAt(start)) ? valueEnd(text, start) : 'broken';
    if (typeof end === 'number' && (text[start] !== '"' || !/^\s*:/.test(text.slice(end, end + 3))))
      return attempt(text, start, end);
    const resume = nextRow(text, start);
    if (!last && (end === 'more' || resume === text.length)) return 'more';
    const broken = attempt(text, start, resume);
    return 'fault' in broken ? broken : { end: resume, fault: 'a row is an object in braces' };
  }

  function take(value: unknown, source: string, isWholeFile: boolean): void {
    const held = isWholeFile && isObject(value) ? heldRows(value, reading) : undefined;
    const lines = held?.path.length ? itemLines(source, held.path.at(-1) ?? '', line) : [];
    for (const [index, item] of (held?.items ?? [value]).entries()) takeItem(reading, lines[index] ?? line, item);
  }

  return (text, last) => {
    for (let at = 0; ; ) {
      const start = skip(GAP, text, at);
      line += countLines(text, at, start);
      if (start === text.length) {
        if (last && openLists > 0 && values > 0)
          reading.problem(
            line,
            'The list never closes, so the file may be cut short.',
            'Export it again, or end it with ].',
          );
        return start;
      }
      const letter = text[start];
      at = letter === '{' ? start : skip(REMARK, text, start);
      if (!last && (at === text.length || text.length - start < 5)) return start;
      if (at > start) continue;
      if (letter === (openLists === 0 ? '[' : ']')) {
        [openLists, at] = [1 - openLists, start + 1];
        continue;
      }
      const parsed = parseAt(text, start, last);
      if (parsed === 'more') return start;
      const mayBeAll = values === 0 && openLists === 0 && !/[^\s`]/.test(text.slice(parsed.end));
      if (mayBeAll && !last) return start;
      if ('value' in parsed) take(parsed.value, text.slice(start, parsed.end), mayBeAll);
      else {
        const fix =
          'Check its quotes, commas and brackets. JSON takes straight double quotes, no comments, and no comma before } or ].';
        reading.problem(line, `The row that starts here is not valid JSON (${parsed.fault}).`, fix);
      }
      values++;
      line += countLines(text, start, parsed.end);
      at = parsed.end;
    }
  };
}
