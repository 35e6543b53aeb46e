import { LRUCache } from 'lru-cache';
import pLimit from 'p-limit';
import { DEFAULT_DECISION, type Decision } from '../config/decision.js';
import { memo } from '../core/collections.js';
import { fieldValues } from '../core/query.js';
import type { Run } from '../core/run.js';
import { loadRunData, reporterOn } from '../protocols/composed.js';
import { amended, type RunData } from '../report/data.js';
import type { Report } from '../report/types.js';
import type { Store } from '../store/store.js';
import { QueryIndex } from './explore/query-index.js';
import { shownScoring } from './explore/shown.js';

const RUNS_KEPT = 3;
/** Of one run, each with another slicing or decision. */
const REPORTS_KEPT = 4;
/** A run under way is read again no sooner than this many times as long as the reading took. */
const REST = 5;
/** A trial is rewritten soon after its query's last call, which changes no count. So long after, all is in. */
const SETTLED_MS = 3000;

/** The queries' fields that have few enough values to make groups, beside those that every report is sliced by. */
function groupingFields({ queries }: RunData): string[] {
  const all = [...queries.values()];
  const fields = [...new Set(all.flatMap(Object.keys))].filter((field) => !['type', 'hard', 'answers'].includes(field));
  return fields.filter((field) => {
    const values = all.flatMap((query) => fieldValues(query, field));
    return values.length > 0 && new Set(values).size <= Math.min(50, values.length / 2);
  });
}

function kept<T>(all: Map<string, Promise<T>>, key: string, make: () => Promise<T>): Promise<T> {
  if (all.size >= REPORTS_KEPT && !all.has(key)) all.clear();
  return memo(all, key, () =>
    make().catch((error: unknown) => {
      // The store may have been out of reach only for a moment.
      all.delete(key);
      throw error;
    }),
  );
}

/** One reading of a run, with people's labels as they stood, and what is worked out from it on demand. */
export class Snapshot {
  #index: QueryIndex | undefined;
  #fields: string[] | undefined;
  readonly #reporters = new Map<string, ReturnType<typeof reporterOn>>();
  readonly #reports = new Map<string, Promise<Report>>();

  constructor(readonly data: RunData) {}

  get index(): QueryIndex {
    this.#index ??= new QueryIndex(this.data);
    return this.#index;
  }

  get fields(): string[] {
    this.#fields ??= groupingFields(this.data);
    return this.#fields;
  }

  /** The run is measured once for each slicing, so a report under another `decision` is quick. */
  report(by = '', decision = DEFAULT_DECISION): Promise<Report> {
    const reporter = (): ReturnType<typeof reporterOn> =>
      kept(this.#reporters, by, () => reporterOn(this.data, by ? [by] : []));
    return kept(this.#reports, JSON.stringify([by, decision]), async () => (await reporter())(decision));
  }
}

interface Reading {
  revision: string;
  data: RunData;
  /** It is good until then, whatever has changed. */
  freshUntil: number;
  /** It is good until then, if nothing is seen to have changed. */
  trustedUntil: number;
  labelled?: { labels: number; snapshot: Snapshot };
}

/** Keeps the runs last looked at in memory, and reads one again when the store has more of it. */
export class Snapshots {
  readonly #readings = new LRUCache<string, Reading>({ max: RUNS_KEPT });
  /** Requests that arrive together must not each read the same large run. */
  readonly #inTurn = pLimit(1);

  /** `decision` is that of the server's settings. */
  constructor(
    readonly store: Store,
    readonly decision: Decision = DEFAULT_DECISION,
  ) {}

  /** As the machine scored it. The same object comes back until the run changes. */
  unlabelled(run: Run): Promise<RunData> {
    return this.#inTurn(async () => (await this.#read(run)).data);
  }

  of(run: Run): Promise<Snapshot> {
    return this.#inTurn(async () => {
      const reading = await this.#read(run);
      const labels = await this.store.explore.humanLabels();
      if (reading.labelled?.labels !== labels)
        reading.labelled = {
          labels,
          snapshot: new Snapshot(await amended(reading.data)),
        };
      return reading.labelled.snapshot;
    });
  }

  async #read(run: Run): Promise<Reading> {
    const began = performance.now();
    const scoring = await shownScoring(this.store, run);
    const revision = await this.store.explore.revision(run.id, scoring.id);
    let reading = this.#readings.get(run.id);
    const unchanged = reading?.revision === revision;
    if (!reading || began >= (unchanged ? reading.trustedUntil : scoring.complete ? 0 : reading.freshUntil)) {
      const data = await loadRunData(this.store, run, scoring);
      const now = performance.now();
      const freshUntil = scoring.complete ? 0 : now + REST * (now - began);
      reading = {
        revision,
        data,
        freshUntil,
        trustedUntil: scoring.complete || unchanged ? Infinity : now + SETTLED_MS,
      };
    }
    this.#readings.set(run.id, reading);
    return reading;
  }
}
