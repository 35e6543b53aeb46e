import { LRUCache } from 'lru-cache';
import { chunks } from '../core/collections.js';
import type { Scope } from '../core/exchange.js';
import { digest } from '../core/json.js';
import { deltaOf, piecesOf } from './delta.js';
import { type Driver, ROWS_PER_STATEMENT } from './driver.js';
import { compress, decompress, type Packed } from './packed.js';
import type { Tables } from './schema.js';

export type TextRow = Tables['texts'];
type Kind = TextRow['kind'];

/** A shorter text stays in its own row, since packing it would cost a quick run more time than the space is worth. */
export const PACKED_FROM: Record<Kind, number> = { request: 1024, result: 8192 };

/** A text looks for what it repeats among so many of its scope's latest. What lies further back is kept once more. */
const MOST_SOURCES = 128;
const MOST_SOURCE_BYTES = 16 * 2 ** 20;
const CACHED_BYTES = 16 * 2 ** 20;
/** A request this long may be a conversation's turn, and builds on the request before it, up to so many in a line. */
const BASED_FROM = 8192;
const MOST_DEPTH = 64;

/** A row with its long texts taken out. They must be committed with it. */
export interface Packing<Row> {
  row: Row;
  texts: TextRow[];
}

/**
 * The long texts of a run, compressed. Each holds only what the earlier texts of its scope did not: hits borrow from
 * their reply, a prompt from the hits, and a conversation's turn from the turns before it. A text never changes.
 */
export class Texts {
  readonly #cache = new LRUCache<string, Packed>({
    maxSize: CACHED_BYTES,
    sizeCalculation: ({ fresh, spans }) => 1024 + fresh.length + 8 * spans.length,
  });

  constructor(private readonly driver: Driver) {}

  /** Gives the text's id. Unless the scope has it already, its row is added to `rows`, for the caller to write. */
  async pack(runId: string, owner: Scope, kind: Kind, text: Buffer, rows: TextRow[]): Promise<string> {
    const scope = digest([owner.queryId, owner.provider, owner.repeat, owner.region], 16);
    const content = digest(text);
    // The calls that belong to no query, such as pages, have nothing to do with each other.
    const earlier = owner.queryId === '' ? [] : await this.#latest(runId, scope);
    const same = earlier.find((other) => other.content === content);
    if (same) return same.id;

    const packed = await this.#borrow(text, kind, earlier);
    const bytes = await compress(packed);
    // Two workers may pack one text differently, so the id names the packed bytes, which others point into.
    const id = digest(`${runId} ${scope} ${digest(bytes)}`, 24);
    rows.push({ id, run_id: runId, scope, kind, content, at: Date.now(), size: packed.fresh.length, bytes });
    this.#cache.set(id, packed);
    return id;
  }

  async read(id: string): Promise<Buffer> {
    return Buffer.concat(await this.#pieces(id));
  }

  /** A column's JSON as it is or, if it is long, `#` and the id of its text. */
  async packJson(runId: string, owner: Scope, kind: Kind, json: string, rows: TextRow[]): Promise<string> {
    return json.length < PACKED_FROM[kind] ? json : `#${await this.pack(runId, owner, kind, Buffer.from(json), rows)}`;
  }

  async readJson<T>(column: string): Promise<T> {
    return this.driver.health.json(column.startsWith('#') ? String(await this.read(column.slice(1))) : column);
  }

  async #pieces(id: string): Promise<Buffer[]> {
    const [packed] = await this.#load([id]);
    if (!packed) throw this.#missing();
    const base = packed.base ? [await this.#pieces(packed.base.id)] : [];
    return piecesOf(packed, [...(await this.#load(packed.sources)).map(({ fresh }) => [fresh]), ...base]);
  }

  /** `earlier` comes newest first. */
  async #borrow(text: Buffer, kind: Kind, earlier: Pick<TextRow, 'id' | 'kind' | 'size'>[]): Promise<Packed> {
    let bytesSoFar = 0;
    const near = earlier.filter(({ size }) => {
      bytesSoFar += size;
      return bytesSoFar - size < MOST_SOURCE_BYTES;
    });
    const found = await this.#load(near.map(({ id }) => id));
    const before = kind === 'request' && text.length >= BASED_FROM ? near.findIndex((it) => it.kind === kind) : -1;
    const [id, depth] = [near[before]?.id, (found[before]?.base?.depth ?? 0) + 1];
    const base = id && depth <= MOST_DEPTH ? { id, depth } : undefined;
    const offered = [...found.map(({ fresh }) => fresh), ...(base ? [await this.read(base.id)] : [])];
    const { spans, fresh } = deltaOf(text, offered);
    // Only the sources that it borrows from are named.
    const used = [...new Set([0, ...spans.filter((_, at) => at % 3 === 0)])].sort((a, b) => a - b);
    return {
      sources: used.flatMap((number) => near[number - 1]?.id ?? []),
      base: used.includes(near.length + 1) ? base : undefined,
      spans: spans.map((value, at) => (at % 3 === 0 ? used.indexOf(value) : value)),
      fresh,
    };
  }

  #latest(runId: string, scope: string) {
    return this.driver.db
      .selectFrom('texts')
      .select(['id', 'kind', 'content', 'size'])
      .where('run_id', '=', runId)
      .where('scope', '=', scope)
      .orderBy('at', 'desc')
      .limit(MOST_SOURCES)
      .execute();
  }

  /** In the order of the ids. */
  async #load(ids: string[]): Promise<Packed[]> {
    const found = new Map(ids.map((id) => [id, this.#cache.get(id)]));
    const absent = ids.filter((id) => !found.get(id));
    for (const some of chunks(absent, ROWS_PER_STATEMENT)) {
      const rows = await this.driver.db.selectFrom('texts').select(['id', 'bytes']).where('id', 'in', some).execute();
      for (const { id, bytes } of rows) {
        found.set(id, this.#open(bytes));
        this.#cache.set(id, found.get(id));
      }
    }
    const all = ids.flatMap((id) => found.get(id) ?? []);
    if (all.length < ids.length) throw this.#missing();
    return all;
  }

  #open(bytes: Buffer): Packed {
    try {
      return decompress(bytes);
    } catch {
      throw this.driver.health.error('damaged', 'a stored text cannot be read');
    }
  }

  #missing(): Error {
    return this.driver.health.error('damaged', 'a stored text is missing');
  }
}
