import { win32 } from 'node:path';
import { Readable } from 'node:stream';
import { byText, chunks } from '../core/collections.js';
import type { Exchange, Intent } from '../core/exchange.js';
import { isObject, type JsonObject, mapStrings } from '../core/json.js';
import type { Judgment } from '../core/judgment.js';
import { type Query, WITHHELD_SET } from '../core/query.js';
import type { Run, RunEvent, Scoring } from '../core/run.js';
import { keyOf, type Trial } from '../core/trial.js';
import { askedIn, carriedPages, FOUND_PAGE, hasPool } from '../features/review/found-pages.js';
import type { Store } from '../store/store.js';
import { type Head, LOCAL_EVENTS } from './shapes.js';

/** All that a store knows of one run, wherever it is read from. Each table comes in a fixed order. */
export interface Contents extends Head {
  queries(version: string): AsyncIterable<Query>;
  trials(scoring: Scoring): AsyncIterable<Trial>;
  exchanges(): AsyncIterable<Exchange>;
  /** Calls that were sent and never answered. */
  intents(): AsyncIterable<Intent>;
  judgments(): AsyncIterable<Judgment>;
  events(): AsyncIterable<RunEvent>;
}

const QUERIES_PER_PAGE = 50;
const PATH_KEYS: unknown[] = ['path', 'corpus', 'command', 'args', 'env'];

export function isWithheld({ sets }: Head): boolean {
  return sets.some(({ version }) => version.endsWith(WITHHELD_SET));
}

export function latestOf({ scorings }: Head): Scoring {
  return scorings.reduce((latest, scoring) => (scoring.number > latest.number ? scoring : latest));
}

export const collect = <T>(rows: AsyncIterable<T>): Promise<T[]> => Readable.from(rows).toArray();

/** An absolute path, alone or as in `--root=PATH`, keeps only its last part. */
function withoutFolders(text: string): string {
  const [, option = '', path = ''] = text.match(/^(-[\w-]+=)?(.*)$/s) ?? [];
  return win32.isAbsolute(path) || path.startsWith('file:') ? option + win32.basename(path) : text;
}

/** `depth` is that of a provider's own keys. */
function withoutPaths(settings: JsonObject, depth: number): JsonObject {
  const cleaned = mapStrings(settings, (text, at) => (PATH_KEYS.includes(at[depth]) ? withoutFolders(text) : text));
  return isObject(cleaned) ? cleaned : {};
}

function publishable(scoring: Scoring): Scoring {
  const { providers, recipe } = scoring;
  return {
    ...scoring,
    providers: providers.map((record) => ({ ...record, configuration: withoutPaths(record.configuration, 0) })),
    recipe: recipe && { ...recipe, settings: withoutPaths(recipe.settings, 2) },
  };
}

export async function contentsOfRun(store: Store, run: Run): Promise<Contents> {
  const scorings = (await store.runs.scorings(run.id)).map(publishable);
  const sets: Head['sets'] = [];
  for (const version of new Set(scorings.map(({ setVersion }) => setVersion))) {
    const { source, firstSeen } = await store.sets.get(version);
    sets.push({ version, source: withoutFolders(source), firstSeen });
  }
  return {
    run,
    sets,
    scorings,
    async *queries(version) {
      yield* (await store.sets.get(version)).queries.sort((a, b) => byText(a.id, b.id));
    },
    async *trials({ id }) {
      for (const queryIds of chunks(run.design.queryIds.toSorted(), QUERIES_PER_PAGE))
        yield* (await store.trials.ofQueries(id, queryIds)).sort((a, b) => byText(keyOf(a), keyOf(b)));
    },
    exchanges: () => store.exchanges.stream(run.id),
    async *intents() {
      yield* (await store.exchanges.unanswered(run.id)).sort((a, b) => byText(a.id, b.id));
    },
    async *judgments() {
      const elsewhere = await store.judgments.list({ source: 'person' }, run.id);
      const subjects = new Set<string>();
      for (const { id } of elsewhere.length > 0 ? scorings : [])
        for (const { facts } of await store.trials.summaries(id))
          for (const { subject } of facts.judged ?? []) subjects.add(subject);
      const own = await store.judgments.list({ runId: run.id }, run.id);
      // Pages found by hand travel as events.
      const all = [
        ...own.filter(({ kind }) => kind !== FOUND_PAGE),
        ...elsewhere.filter(({ subject }) => subjects.has(subject)),
      ];
      const distinct = [...new Map(all.map((judgment) => [judgment.id, judgment])).values()];
      yield* distinct.sort((a, b) => a.at - b.at || byText(a.id, b.id));
    },
    async *events() {
      yield* (await store.runs.events(run.id)).filter(({ kind }) => !LOCAL_EVENTS.includes(kind));
      if (scorings.some(hasPool)) yield* await carriedPages(await askedIn(store, run));
    },
  };
}
