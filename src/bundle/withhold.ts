import type { Exchange } from '../core/exchange.js';
import { addressFor, WITHHELD } from '../core/facts.js';
import { isObject, type JsonObject } from '../core/json.js';
import type { Judgment } from '../core/judgment.js';
import { type Query, statesGold, WITHHELD_SET } from '../core/query.js';
import { type RunEvent, type Scoring, scoredRows } from '../core/run.js';
import type { Trial } from '../core/trial.js';
import { pageHash } from '../engine/judging/copies.js';
import { canGrade, cardHash, cardOfRow, readCard } from '../features/cards/card/format.js';
import { cardFor } from '../features/cards/facts.js';
import { asksYesOrNo } from '../features/grades/report/misses.js';
import { guidelinesVersion } from '../features/review/labels.js';
import { clustersOf, trafficOf } from '../queries/related.js';
import { type Contents, collect, isWithheld, latestOf } from './contents.js';
import { withheldFacts } from './trial-shape.js';

// Each row is rebuilt from the fields that are known to hold no text, so a field added later is withheld too.
// Where a figure depends on two texts being the same, both get the same stand-in.

const guidelinesFor = (version: string): Scoring['texts'] =>
  version === 'none' ? {} : { guidelines: `[withheld ${version}]` };

function query(row: Query, cluster: string | undefined): Query {
  const { id, type, origin, hard, unanswerable, tuning, time_sensitive, recency_aware } = row;
  const card = cardOfRow(row);
  // The causes of misses depend on whether the answer is yes or no, but not on which.
  const choices = asksYesOrNo(row) ? ['yes', 'no'] : statesGold(row) ? [WITHHELD] : undefined;
  const flags = { hard, unanswerable, tuning, time_sensitive, recency_aware };
  return {
    id,
    query: WITHHELD,
    type,
    origin,
    ...flags,
    weight: row.weight === undefined ? undefined : trafficOf(row),
    cluster,
    answers: choices,
    scoring_card: card && cardFor(cardHash(card)),
  };
}

function trial({ queryId, provider, repeat, region, state, score, ...rest }: Trial): Trial {
  const pooled = rest.facts.grading ? rest.detail.hits : [];
  const hits = pooled.map((hit) => ({ url: addressFor(pageHash(hit)), title: '', text: '', date: null }));
  return { queryId, provider, repeat, region, state, score, facts: withheldFacts(rest.facts), detail: { hits } };
}

function exchange({ attempt: { request, startedAt, latencyMs, reply, fault }, ...rest }: Exchange): Exchange {
  const sent = { request: { method: request.method, url: WITHHELD }, startedAt, latencyMs };
  const attempt = reply
    ? { ...sent, reply: { status: reply.status, headers: {}, body: Buffer.alloc(0) }, fault: null }
    : { ...sent, reply: null, fault: { kind: fault.kind, message: WITHHELD } };
  return { ...rest, attempt };
}

function judgment({ label: given, ...rest }: Judgment): Judgment {
  const { action, value, flags, drawn, of, guidelines, text } = given;
  if (rest.source !== 'person') return { ...rest, label: { value } };
  const texts = guidelinesFor(String(guidelines));
  const corrected = typeof text === 'string' ? readCard(text) : undefined;
  const card = corrected && (canGrade(corrected) ? cardFor(cardHash(corrected)) : WITHHELD);
  return { ...rest, label: { action, value, flags, drawn, of, guidelines: guidelinesVersion({ texts }), text: card } };
}

function eventData({ kind, data }: RunEvent): JsonObject {
  const { code, holds, queryId, url, grader, grade } = data;
  if (kind === 'warning') return { code, message: `The run raised the warning ${code}. Its text is withheld.` };
  if (kind === 'found_page') return { queryId, url: addressFor(pageHash({ url: String(url) })), grader, grade };
  if (!Array.isArray(holds)) return {};
  return { holds: holds.filter(isObject).map(({ reason }) => ({ reason, message: `The run stopped: ${reason}.` })) };
}

function scoring({ recipe: _, ...given }: Scoring): Scoring {
  return { ...given, setVersion: given.setVersion + WITHHELD_SET, texts: guidelinesFor(guidelinesVersion(given)) };
}

async function* mapped<T>(rows: AsyncIterable<T>, change: (row: T) => T): AsyncGenerator<T> {
  for await (const row of rows) yield change(row);
}

/** Clusters follow from texts, so each row of the report is told its own, as a number. */
async function* queries(all: Contents, version: string): AsyncGenerator<Query> {
  const rows = await collect(all.queries(version));
  const asked = scoredRows(all.run.design, latestOf(all), rows);
  const clusters = new Map(clustersOf(asked).map((cluster, at) => [asked[at], String(cluster)]));
  for (const row of rows) yield query(row, clusters.get(row));
}

/** The same run and figures, with no gold answer and no text that was asked, retrieved or written. */
export function withheld(all: Contents): Contents {
  if (isWithheld(all)) return all;
  const { identity, design } = all.run;
  const earlierSetVersion = design.earlierSetVersion && design.earlierSetVersion + WITHHELD_SET;
  return {
    // Under its own identity, "run" would try to go on with it.
    run: { ...all.run, identity: identity + WITHHELD_SET, design: { ...design, earlierSetVersion, where: undefined } },
    sets: all.sets.map((set) => ({ ...set, version: set.version + WITHHELD_SET })),
    scorings: all.scorings.map(scoring),
    queries: (version) => queries(all, version.slice(0, -WITHHELD_SET.length)),
    trials: (of) => mapped(all.trials(of), trial),
    exchanges: () => mapped(all.exchanges(), exchange),
    intents: () => all.intents(),
    judgments: () => mapped(all.judgments(), judgment),
    events: () => mapped(all.events(), (event) => ({ ...event, data: eventData(event) })),
  };
}
