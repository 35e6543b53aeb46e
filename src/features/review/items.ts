import { byText, memo } from '../../core/collections.js';
import { digest } from '../../core/json.js';
import type { Judged, TrialKey } from '../../core/trial.js';
import type { RunData } from '../../report/data.js';
import type { Exhibit, ReviewKind } from './kind.js';
import { type Entry, labelThatCounts, type Opinions, peoplesEntries } from './labels.js';

/** The default number of random judgments that check a judge. */
export const SPOT_CHECK = 20;
/** Past this share of skipped items, what is left was chosen, not drawn. */
const MOST_SKIPPED = 0.2;

/** One distinct thing to grade, however many trials hold it. */
export interface Item {
  subject: string;
  /** The first trial that holds it. */
  trial: TrialKey;
  providers: Set<string>;
  /** The machine's label, before any person's. */
  machine: string | null;
  queued: boolean;
}

/** Every person's judgment in the store, oldest first. */
export function loadEntries({ store, run }: RunData): Promise<Entry[]> {
  return peoplesEntries(store, run);
}

/** It waits for a person whatever the sample: its stage says so, or a panel was split on it. */
function isQueued({ queued, votes }: Judged): boolean {
  return queued === true || (votes !== undefined && new Set(votes.filter((vote) => vote !== null)).size > 1);
}

/** The kinds that this run has items of. */
export function kindsIn({ trials, registry }: RunData): ReviewKind[] {
  const names = new Set<string>();
  for (const { facts } of trials) for (const { kind } of facts.judged ?? []) names.add(kind);
  return registry.features.flatMap(({ reviewKinds = [] }) => reviewKinds).filter(({ name }) => names.has(name));
}

/** The run's items of one kind, in the order of the queries. */
export function itemsOf({ trials }: RunData, kind: string): Item[] {
  const items = new Map<string, Item>();
  for (const trial of trials) {
    for (const judged of trial.facts.judged ?? []) {
      if (judged.kind !== kind) continue;
      const { subject } = judged;
      const item = memo(
        items,
        subject,
        (): Item => ({ subject, trial, providers: new Set(), machine: null, queued: false }),
      );
      item.providers.add(trial.provider);
      // That a page cannot be read is no judge's word, and must not count towards its agreement with people.
      if (judged.label !== 'could_not_check') item.machine ??= judged.label;
      item.queued ||= isQueued(judged);
    }
  }
  return [...items.values()];
}

/** An item's place depends only on itself and the seed, so every grader gets the same order, also after the run has grown. */
export function inRandomOrder(items: Item[], { run }: RunData): Item[] {
  return items
    .map((item) => ({ item, place: digest(`${run.design.seed} ${item.subject}`, 16) }))
    .sort((a, b) => byText(a.place, b.place))
    .map(({ item }) => item);
}

/**
 * The labelled items that are a random sample of `ordered`: its unbroken beginning, up to the last one
 * graded by the draw. Labels past a gap, as from the queue or from before a rescore, may be any selection.
 */
export function randomSample(ordered: Item[], opinions: Map<string, Opinions>): Item[] {
  const labelled: Item[] = [];
  let size = 0;
  for (const [place, item] of ordered.entries()) {
    const own = opinions.get(item.subject);
    if (!own) break;
    if (labelThatCounts(own)) labelled.push(item);
    if (own.drawn && labelled.length >= (1 - MOST_SKIPPED) * (place + 1)) size = labelled.length;
  }
  return labelled.slice(0, size);
}

export async function exhibitOf(data: RunData, kind: ReviewKind, item: Item): Promise<Exhibit> {
  const { queryId, provider, repeat, region } = item.trial;
  const query = data.queries.get(queryId);
  const trial = await data.store.trials.get(data.scoring.id, { queryId, provider, repeat, region });
  return query && trial ? kind.exhibit(query, trial, item.subject, data) : { fields: [] };
}
