import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';

const LEAD = 80;

export type Span = [start: number, end: number];

/** The first sentence that passes the test, or else the first two in a row that do. */
export function sentenceWith(text: string, holds: (text: string) => boolean): Span | undefined {
  if (!holds(text)) return undefined;
  const starts = [
    0,
    ...[...text.matchAll(/[.!?]\s+|[。！？\n]\s*/g)].map((end) => end.index + end[0].length),
    text.length,
  ];
  for (const length of [1, 2, 3]) {
    for (const [index, start] of starts.entries()) {
      const sentence = text.slice(start, starts[index + length]).trimEnd();
      if (holds(sentence)) return [start, start + sentence.length];
    }
  }
  return [0, text.length];
}

interface PassageProps {
  text: string;
  /** A test for the words to mark. */
  holds?: (text: string) => boolean;
  /** About how many characters show at first. */
  length?: number;
}

/** Retrieved text, as text. A long one is folded, with what is marked kept in view. */
export function Passage({ text, holds, length = 300 }: PassageProps): VNode {
  const [open, setOpen] = useState(false);
  const marked = useMemo(() => holds && sentenceWith(text, holds), [text, holds]);
  const [start, end] = marked ?? [0, 0];
  const long = text.length > length + LEAD;
  const from = open || !long || end <= length ? 0 : text.lastIndexOf(' ', Math.max(0, start - LEAD)) + 1;
  const to = open || !long ? text.length : Math.max(from + length, end);
  return (
    <p class="passage" dir="auto">
      {from > 0 && '… '}
      {text.slice(from, start)}
      {marked && <mark>{text.slice(start, end)}</mark>}
      {text.slice(end, to)}
      {to < text.length && '…'}{' '}
      {(open || from > 0 || to < text.length) && (
        <button type="button" class="link" aria-expanded={open} onClick={() => setOpen(!open)}>
          {open ? 'less' : 'more'}
        </button>
      )}
    </p>
  );
}
