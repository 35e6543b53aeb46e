import { byText, groupBy } from '../../core/collections.js';
import type { Query } from '../../core/query.js';
import { fold } from '../../core/scripts.js';
import { keyOf, type TrialState, type TrialSummary } from '../../core/trial.js';
import type { Level } from '../../features/cards/card/card.js';
import { MISS_CAUSES, type Miss } from '../../features/grades/causes.js';
import { missesIn } from '../../features/grades/report/tallies.js';
import { isRelative } from '../../report/catalog.js';
import type { RunData } from '../../report/data.js';
import type { TrialFilter } from '../../report/filter.js';
import { countedState } from '../../report/providers.js';
import { countedTrials, scoresOf } from '../../report/scores.js';
import { slicer } from '../../report/slices.js';
import { meanKnown, sum } from '../../stats/describe.js';
import { behind, type Counted, offeredIn } from './selection.js';

const QUERIES_PER_PAGE = 50;
/** Scores that differ by less are equal, as in the paired tests. */
const LEAST_GAP = 1e-12;

/** How one provider did on one query, over its repeats. */
export interface Standing {
  provider: string;
  /** As the headline counts it. */
  score: number | null;
  states: TrialState[];
  /** Its level on the scoring card, where all repeats agree. */
  level?: Level;
  /** The score is a share of comparisons won, and says nothing of right or wrong. */
  compared: boolean;
  causes: string[];
  latencyMs: number | null;
}

export interface QueryRow extends Pick<Query, 'id' | 'query' | 'type' | 'hard' | 'unanswerable'> {
  standings: Standing[];
}

export interface QueryList {
  providers: string[];
  /** What there is to filter by. */
  types: string[];
  causes: string[];
  counts: Counted[];
  /** What the filter's tally counts in the trials that pass, where it has a unit of its own. */
  counted?: Counted & { unit?: string; n: number };
  /** How many queries and trials pass the filter. */
  queries: number;
  trials: number;
  /** From 1. */
  page: number;
  pages: number;
  rows: QueryRow[];
}

export interface ExplainedTrial extends TrialSummary, Pick<Standing, 'compared'> {
  /** Why it fell short. */
  miss?: Miss;
}

interface Entry {
  query: Query;
  trials: TrialSummary[];
  /** Each provider's, in their order. */
  scores: (number | undefined)[];
  /** What a search looks through. */
  words: string;
}

const OUTCOMES: Record<NonNullable<TrialFilter['outcome']>, (score: number) => boolean> = {
  right: (score) => score === 1,
  partly: (score) => score > 0 && score < 1,
  wrong: (score) => score === 0,
  missed: (score) => score < 1,
};

type Test = (trial: TrialSummary) => boolean;

/** A run's queries, ready to be filtered and paged. */
export class QueryIndex {
  readonly #entries: Entry[];
  readonly #misses = new Map<TrialSummary, Miss>();
  readonly #facets: Pick<QueryList, 'providers' | 'types' | 'causes'>;

  constructor(private readonly data: RunData) {
    const trials = groupBy(data.trials, ({ queryId }) => queryId);
    const counted = countedTrials(data);
    const scores = data.providers.map(({ name }) => scoresOf(counted.get(name) ?? []).byQuery);
    this.#entries = [...data.queries.values()].map((query) => ({
      query,
      trials: trials.get(query.id) ?? [],
      scores: scores.map((own) => own.get(query.id)),
      words: fold([query.id, query.query, ...(query.answers ?? [])].join('\n')),
    }));
    const misses = missesIn(data);
    for (const trial of misses.size > 0 ? data.trials : []) {
      const miss = misses.get(keyOf(trial));
      if (miss) this.#misses.set(trial, miss);
    }
    this.#facets = {
      providers: data.providers.map(({ name }) => name),
      types: [...new Set(this.#entries.flatMap(({ query }) => query.type ?? []))].sort(byText),
      causes: [...new Set(data.trials.flatMap((trial) => this.#causesOf(trial)))].sort(byText),
    };
  }

  trialsOf(queryId: string): ExplainedTrial[] {
    const trials = this.#entries.find(({ query }) => query.id === queryId)?.trials ?? [];
    const compared = isRelative(this.data.scoring.headline);
    return trials.map((trial) => ({ ...trial, compared, miss: this.#misses.get(trial) }));
  }

  /** The ids before and after a query among those that pass the filter. */
  async neighbours(queryId: string, filter: TrialFilter): Promise<{ previous?: string; next?: string }> {
    const { holds } = await behind(this.data, filter);
    const ids = this.#select(filter, this.#test(filter, holds)).map(({ query }) => query.id);
    const at = ids.indexOf(queryId);
    return at < 0 ? {} : { previous: ids[at - 1], next: ids[at + 1] };
  }

  async list(filter: TrialFilter, wanted = 1): Promise<QueryList> {
    const { holds, tally } = await behind(this.data, filter);
    const passes = this.#test(filter, holds);
    const selected = this.#select(filter, passes);
    const trials = selected.flatMap((entry) => entry.trials.filter(passes));
    const pages = Math.max(1, Math.ceil(selected.length / QUERIES_PER_PAGE));
    const page = Math.min(wanted, pages);
    return {
      ...this.#facets,
      queries: selected.length,
      trials: trials.length,
      counts: await offeredIn(this.data),
      counted: tally && {
        count: tally.count,
        label: tally.label,
        unit: tally.unit,
        n: sum(trials.map((trial) => Number(tally.of(trial)))),
      },
      page,
      pages,
      rows: selected.slice((page - 1) * QUERIES_PER_PAGE, page * QUERIES_PER_PAGE).map((entry) => this.#row(entry)),
    };
  }

  #causesOf(trial: TrialSummary): string[] {
    return [this.#misses.get(trial)?.cause, trial.facts.failure?.kind].filter((cause) => cause !== undefined);
  }

  #hasCause(trial: TrialSummary, cause: string): boolean {
    const miss = this.#misses.get(trial)?.cause;
    return (
      trial.facts.failure?.kind === cause || (miss !== undefined && (miss === cause || MISS_CAUSES[miss] === cause))
    );
  }

  /** How far `better` is above `worse`. One that is not named stands for the best or the worst of all. */
  #gap({ scores }: Entry, better?: string, worse?: string): number {
    let [high, low] = [-1, 2];
    scores.forEach((score, at) => {
      const name = this.#facets.providers[at];
      if (score !== undefined && (better ?? name) === name) high = Math.max(high, score);
      if (score !== undefined && (worse ?? name) === name) low = Math.min(low, score);
    });
    return high - low;
  }

  #test({ provider, state, region, outcome, cause }: TrialFilter, holds: Test): Test {
    return (trial) =>
      (provider === undefined || trial.provider === provider) &&
      (state === undefined || countedState(this.data, trial) === state) &&
      (outcome === undefined || (trial.score !== null && OUTCOMES[outcome](trial.score))) &&
      (region === undefined || trial.region === region) &&
      (cause === undefined || this.#hasCause(trial, cause)) &&
      holds(trial);
  }

  #select(filter: TrialFilter, passes: Test): Entry[] {
    const { field, value, better, worse, either, sort } = filter;
    const terms = fold(filter.search ?? '').match(/\S+/g) ?? [];
    const slicesOf = field === undefined ? undefined : slicer(this.data, field);
    const differs = (entry: Entry): boolean =>
      this.#gap(entry, better, worse) > LEAST_GAP || (either === true && this.#gap(entry, worse, better) > LEAST_GAP);
    const selected = this.#entries.filter(
      (entry) =>
        terms.every((term) => entry.words.includes(term)) &&
        (!slicesOf || value === undefined || slicesOf(entry.query).includes(value)) &&
        ((better ?? worse) === undefined || (!entry.query.unanswerable && differs(entry))) &&
        entry.trials.some(passes),
    );
    if (sort === undefined) return selected;
    const slowest = ({ trials }: Entry): number =>
      trials.reduce((most, trial) => (passes(trial) ? Math.max(most, ...trial.facts.latenciesMs) : most), -1);
    return selected
      .map((entry) => ({ entry, weight: sort === 'slowest' ? slowest(entry) : this.#gap(entry) }))
      .sort((a, b) => b.weight - a.weight)
      .map(({ entry }) => entry);
  }

  #row({ query: { id, query, type, hard, unanswerable }, trials, scores }: Entry): QueryRow {
    const standings = [...groupBy(trials, (trial) => trial.provider)].map(([provider, own]) => {
      const level = own[0]?.facts.level;

      return {
        provider,
        score: scores[this.#facets.providers.indexOf(provider)] ?? null,
        states: [...new Set(own.map((trial) => countedState(this.data, trial)))],
        level: own.every(({ facts }) => facts.level === level) ? level : undefined,
        compared: isRelative(this.data.scoring.headline),
        causes: [...new Set(own.flatMap((trial) => this.#causesOf(trial)))],
        latencyMs: meanKnown(own.flatMap(({ facts }) => facts.latenciesMs)),
      };
    });
    return { id, query, type, hard, unanswerable, standings };
  }
}
