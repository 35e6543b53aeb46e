import { evidenceSettings } from '../../config/design.js';
import { groupBy } from '../../core/collections.js';
import { canonicalJson, type JsonObject } from '../../core/json.js';
import { answerItems, type Query } from '../../core/query.js';
import type { ProviderRecord } from '../../core/run.js';
import { isRelative } from '../../report/catalog.js';
import type { RunData } from '../../report/data.js';

/** A setting that two runs do not share. Null is not set. */
export interface Difference {
  setting: string;
  base: unknown;
  next: unknown;
  /** It moves the headline by itself, so the two headlines say nothing about a provider. */
  changes_scores: boolean;
}

/** These leave the expected score of an unchanged query as it was. Rebuilt cards are disclosed apart. */
const HARMLESS = /^(query_set|repeats|regions?|stop_when_decided|report_repeats|cards|card_stale_after_days)$/;

/** These decide only how often a call counts as failed. */
export const PATIENCE: RegExp = /^(timeout_seconds|retries|research_timeout_minutes)$/;

function settingsOf({ run: { design }, scoring }: RunData): JsonObject {
  const { regions: _, ...evidence } = evidenceSettings(design);
  return {
    query_set: scoring.setVersion,
    headline: scoring.headline.replace(/@\d+$/, '@K'),
    ...evidence,
    best_of_repeats: design.reportRepeats === 'best' && design.repeats > 1 ? design.repeats : null,
    report_repeats: design.reportRepeats,
    region: design.regions.join(', ') || design.region,
    // A score that is won from the others moves whenever one of them comes or goes.
    rivals: isRelative(scoring.headline) ? scoring.providers.map(({ name }) => name).sort() : null,
    ...scoring.method,
  };
}

function differing(base: JsonObject, next: JsonObject): Omit<Difference, 'changes_scores'>[] {
  return [...new Set([...Object.keys(base), ...Object.keys(next)])]
    .map((setting) => ({ setting, base: base[setting] ?? null, next: next[setting] ?? null }))
    .filter((values) => canonicalJson(values.base) !== canonicalJson(values.next));
}

export function settingDifferences(base: RunData, next: RunData): Difference[] {
  const edited = base.scoring.setVersion !== next.scoring.setVersion || base.queries.size !== next.queries.size;
  return differing(settingsOf(base), settingsOf(next)).map((difference) => {
    const { setting } = difference;
    // A prompt that only some rows need comes and goes with those rows.
    const cameWithRows =
      edited && /_prompt$|^publication_dates$/.test(setting) && (difference.base === null || difference.next === null);
    return { ...difference, changes_scores: !(HARMLESS.test(setting) || PATIENCE.test(setting) || cameWithRows) };
  });
}

/** The keys of a provider's entry that differ. */
export function reconfigured(base: ProviderRecord, next: ProviderRecord): string[] {
  const keys = differing(base.configuration, next.configuration)
    .map(({ setting }) => setting)
    .filter((key) => key !== 'name');
  return keys.length === 0 && base.identity !== next.identity ? ['requests'] : keys;
}

/** Pairs by name, then what is left by configuration, so that a renamed provider is still followed. */
export function matchProviders(base: RunData, next: RunData): [base: ProviderRecord, next: ProviderRecord][] {
  const spare = new Set(base.providers.filter(({ name }) => !next.providers.some((other) => other.name === name)));
  return next.providers.flatMap((record): [ProviderRecord, ProviderRecord][] => {
    const earlier =
      base.providers.find(({ name }) => name === record.name) ??
      [...spare].find(({ identity }) => identity === record.identity);
    if (earlier) spare.delete(earlier);
    return earlier ? [[earlier, record]] : [];
  });
}

function contentOf(query: Query, withCard: boolean): string {
  const { answers = [], answer_must_contain = [], acceptable_sources = [], correct_looks_like, scoring_card } = query;
  const lists = [answers, answer_must_contain, [acceptable_sources].flat()].map((list) => list.toSorted());
  const items = answerItems(query).map((spellings) => spellings.toSorted().join('\n'));
  const flags = [query.unanswerable, query.recency_aware].map(Boolean);
  return canonicalJson([query.query, lists, items.sort(), correct_looks_like, flags, withCard ? scoring_card : null]);
}

/** The base run's query for each id of the next whose text and criteria are unchanged. A rebuilt card changes neither. */
export function matchQueries(base: RunData, next: RunData): Map<string, Query> {
  if (base.scoring.series === next.scoring.series) return base.queries;
  const withCard = !('cards' in next.scoring.method);
  const earlier = groupBy(base.queries.values(), (query) => contentOf(query, withCard));
  const matched = new Map<string, Query>();
  for (const query of next.queries.values()) {
    const twins = earlier.get(contentOf(query, withCard)) ?? [];
    const sameId = twins.findIndex(({ id }) => id === query.id);
    const [twin] = twins.splice(Math.max(0, sameId), 1);
    if (twin) matched.set(query.id, twin);
  }
  return matched;
}

/** The provider among `others` that makes the same requests, under the same name if there are several. */
export function twinOf({ name, identity }: ProviderRecord, others: ProviderRecord[]): ProviderRecord | undefined {
  const same = others.filter((other) => other.identity === identity);
  return same.find((other) => other.name === name) ?? same[0];
}
