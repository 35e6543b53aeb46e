/** A text as stretches of other bytes, and what none of them had. */
export interface Delta {
  /** In threes: a source's number, an offset into it, and a length. Number 0 is `fresh`, and the sources count from 1. */
  spans: number[];
  fresh: Buffer;
}

/** Sources are indexed in blocks of this size, so a shared stretch of twice as much is found. */
const BLOCK = 16;
const SHORTEST_MATCH = 2 * BLOCK;

const viewOf = (bytes: Buffer): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

function hashAt(view: DataView, at: number): number {
  let hash = 0;
  for (let word = at; word < at + BLOCK; word += 4)
    hash = Math.imul(hash ^ (hash >>> 15) ^ view.getInt32(word, true), 0x9e3779b1);
  return hash;
}

/** How many bytes two places have in common, going forwards. */
function agreeing(one: DataView, from: number, other: DataView, otherFrom: number): number {
  const most = Math.min(one.byteLength - from, other.byteLength - otherFrom);
  let length = 0;
  while (length + 4 <= most && one.getInt32(from + length, true) === other.getInt32(otherFrom + length, true))
    length += 4;
  while (length < most && one.getUint8(from + length) === other.getUint8(otherFrom + length)) length++;
  return length;
}

/** Where each block of the sources lies, by its hash. Of two blocks with one hash, the later is kept. */
function indexOf(views: DataView[]): { shift: number; numbers: Uint16Array; offsets: Uint32Array } {
  const blocks = views.reduce((total, { byteLength }) => total + byteLength, 0) / BLOCK;
  const bits = Math.max(8, Math.ceil(Math.log2(blocks + 1)) + 1);
  const [shift, numbers, offsets] = [32 - bits, new Uint16Array(2 ** bits), new Uint32Array(2 ** bits)];
  for (const [index, view] of views.entries()) {
    for (let at = 0; at + BLOCK <= view.byteLength; at += BLOCK) {
      const slot = hashAt(view, at) >>> shift;
      numbers[slot] = index + 1;
      offsets[slot] = at;
    }
  }
  return { shift, numbers, offsets };
}

/** Finds what a text shares with the sources, wherever it lies in either. */
export function deltaOf(text: Buffer, sources: Buffer[]): Delta {
  if (sources.length === 0) return { spans: [0, 0, text.length], fresh: text };
  const [view, views] = [viewOf(text), sources.map(viewOf)];
  const { shift, numbers, offsets } = indexOf(views);
  const spans: number[] = [];
  const pieces: Buffer[] = [];
  let [done, freshLength] = [0, 0];
  const keepUpTo = (end: number): void => {
    if (end === done) return;
    spans.push(0, freshLength, end - done);
    pieces.push(text.subarray(done, end));
    freshLength += end - done;
  };
  for (let at = 0; at + BLOCK <= text.length; at++) {
    const slot = hashAt(view, at) >>> shift;
    const number = numbers[slot] ?? 0;
    const other = number > 0 && views[number - 1];
    const offset = offsets[slot] ?? 0;
    const ahead = other ? agreeing(view, at, other, offset) : 0;
    if (!other || ahead < BLOCK) continue;
    const reach = Math.min(at - done, offset);
    let back = 0;
    while (back < reach && text[at - back - 1] === other.getUint8(offset - back - 1)) back++;
    if (back + ahead >= SHORTEST_MATCH) {
      keepUpTo(at - back);
      spans.push(number, offset - back, back + ahead);
      done = at + ahead;
      at = done - 1;
    }
  }
  keepUpTo(text.length);
  return { spans, fresh: Buffer.concat(pieces) };
}

/** The text again, in pieces. A source may be in pieces too, so a long line of deltas is followed with no copying. */
export function piecesOf({ spans, fresh }: Delta, sources: Buffer[][]): Buffer[] {
  const cursors = [[fresh], ...sources].map((pieces) => ({ pieces, index: 0, start: 0 }));
  const found: Buffer[] = [];
  for (let at = 0; at < spans.length; at += 3) {
    const [number = 0, offset = 0, length = 0] = spans.slice(at, at + 3);
    const cursor = cursors[number];
    for (let from = offset; from < offset + length; ) {
      const piece = cursor?.pieces[cursor.index];
      if (!cursor || !piece) throw new RangeError('A span lies outside its source.');
      if (from < cursor.start) cursor.start -= cursor.pieces[--cursor.index]?.length ?? 0;
      else if (from >= cursor.start + piece.length)
        [cursor.start, cursor.index] = [cursor.start + piece.length, cursor.index + 1];
      else {
        const size = Math.min(cursor.start + piece.length, offset + length) - from;
        found.push(size === piece.length ? piece : piece.subarray(from - cursor.start, from - cursor.start + size));
        from += size;
      }
    }
  }
  return found;
}
