import { newId } from '../../../core/ids.js';
import { VERSION } from '../../../core/package.js';
import type { QuerySet } from '../../../core/query.js';
import type { ProviderRecord, Run, Scoring } from '../../../core/run.js';
import { blankTrial } from '../../../core/trial.js';
import type { Session } from '../../../engine/session.js';
import { toolRun } from '../../../engine/tool-session.js';
import type { Store } from '../../../store/store.js';
import { readGuidelines } from '../../review/index.js';
import { cardOfRow } from '../card/format.js';
import { cardItem } from '../card/health.js';

const IDENTITY = 'card queue';

/**
 * Puts a set's cards before reviewers, with no run needed. Review reads trials, so each card gets a blank one
 * in an unlisted run. A label belongs to the card itself, and so holds in every run that uses that card.
 */
export async function queueCards({ store, config }: Session, set: QuerySet, provider: ProviderRecord): Promise<void> {
  const items = set.queries.flatMap((query) => {
    const card = cardOfRow(query);
    return card ? { queryId: query.id, item: cardItem(query, card) } : [];
  });
  const queryIds = items.map(({ queryId }) => queryId);
  const run = toolRun(config, IDENTITY, { protocol: 'cards', queryIds, repeats: 1, regions: [''] });
  const { createdAt } = run;
  const guidelines = await readGuidelines(config);
  const scoring: Scoring = {
    id: newId(),
    runId: run.id,
    number: 1,
    series: IDENTITY,
    setVersion: set.version,
    createdAt,
    complete: true,
    headline: 'card_score',
    providers: [provider],
    stops: [],
    method: {},
    texts: guidelines === undefined ? {} : { guidelines },
    versions: { searchproof: VERSION, node: process.versions.node },
  };
  await store.sets.save(set, createdAt);
  await store.runs.save(run);
  await store.runs.saveScoring(scoring);
  await Promise.all(
    items.map(({ queryId, item }) => {
      const trial = blankTrial({ queryId, provider: provider.name, repeat: 0, region: '' }, 'skipped');
      return store.trials.save(scoring.id, { ...trial, facts: { ...trial.facts, judged: [item] } });
    }),
  );
}

/** The run named, else the latest; or the cards that were built since, if cards are wanted or there is no run. */
export async function runToReview(store: Store, id: string | undefined, kind: string | undefined): Promise<Run> {
  if (id !== undefined) return store.runs.find(id);
  const [[built], [latest]] = await Promise.all([
    store.runs.list({ kind: 'tool', identity: IDENTITY }),
    store.runs.list(),
  ]);
  const wanted = kind === undefined ? !latest : /^cards?$/.test(kind);
  const superseded = built && latest?.design.protocol === built.design.protocol && latest.createdAt > built.createdAt;
  return built && wanted && !superseded ? built : store.runs.find();
}
