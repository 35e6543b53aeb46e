import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Config } from '../../../config/config.js';
import { queryFile } from '../../../config/inputs.js';
import { InputError } from '../../../core/errors.js';
import type { Query } from '../../../core/query.js';
import { type LoadedSet, loadQuerySet, querySetOf } from '../../../queries/load.js';
import { readRecords } from '../../../queries/records.js';
import { versionOf } from '../../../queries/version.js';
import { formatFor, writeQueries } from '../../../queries/write.js';
import type { Built } from './research.js';

/** A query set, and the file in which its cards are kept. */
export interface CardFile {
  /** The set's own file if that is JSONL; else one beside it, so that no spreadsheet or comment is lost. */
  path: string;
  /** The set's rows, with the cards that `path` already holds for them. */
  queries: Query[];
  /** The set as its own file has it. */
  loaded: LoadedSet;
  /** `path` is another file than the set's. */
  apart: boolean;
  /** `path` holds exactly these queries. */
  mirrored: boolean;
  /** Writes the rows with these cards, by id. */
  save(built: ReadonlyMap<string, Built>): Promise<void>;
}

export interface CardPlace {
  queries?: string;
  map?: Record<string, string>;
  /** Where to write the rows with their cards. */
  output?: string;
}

function withEarlierCards(queries: Query[], earlier: ReadonlyMap<string, Query>): Query[] {
  return queries.map((query) => {
    const row = earlier.get(query.id);
    if (!row?.scoring_card || row.query !== query.query) return query;
    return { type: row.type, recency_aware: row.recency_aware, ...query, scoring_card: row.scoring_card };
  });
}

export async function openCardFile(config: Config, place: CardPlace): Promise<CardFile> {
  const file = queryFile(config, place.queries);
  if (file === undefined)
    throw new InputError(
      'There are no queries. Name a file, as in "searchproof cards build queries.jsonl", or set "queries" in searchproof.yaml.',
    );
  const map = { ...config.settings.map, ...place.map };
  const read = await readRecords(file, { columns: Object.values(map) });
  const loaded = querySetOf(file, read, map);
  const rewritable =
    /\.jsonl$/i.test(file) && read.format === 'JSON' && !map.scoring_card && !map.type && !map.recency_aware;
  const path = place.output ?? (rewritable ? file : `${file.replace(/\.\w+(\.gz)?$/, '')}.cards.jsonl`);
  formatFor(path);
  const apart = resolve(path) !== resolve(file);
  const kept = apart && existsSync(path) ? (await loadQuerySet(path)).set.queries : [];
  const earlier = new Map(kept.map((row) => [row.id, row]));
  const queries = withEarlierCards(loaded.set.queries, earlier);
  const isOurs = ({ id, scoring_card }: Query): boolean => earlier.has(id) && scoring_card !== undefined;
  const isForeign = kept.length > 0 && !queries.some(isOurs) && versionOf(kept) !== loaded.set.version;
  if (place.output !== undefined && isForeign)
    throw new InputError({
      file: path,
      message: 'This file holds another set, and was left as it is.',
      fix: 'Give -o another name.',
    });
  return {
    path,
    queries,
    loaded,
    apart,
    mirrored:
      !apart || (kept.length === queries.length && queries.every(({ id, query }) => earlier.get(id)?.query === query)),
    async save(built) {
      // `type` outranks a column such as `category`, so once one row has it, all must.
      const typed = queries.some(({ id, type }) => type === undefined && built.get(id)?.type);
      const rows = queries.map((query, at) => {
        const { type = query.type, ...fields } = built.get(query.id) ?? {};
        return { ...(apart || !rewritable ? query : read.records[at]?.fields), ...(typed && { type }), ...fields };
      });
      await writeQueries(path, rows);
    },
  };
}
