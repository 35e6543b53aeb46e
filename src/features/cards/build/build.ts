import pLimit from 'p-limit';
import type { Config } from '../../../config/config.js';
import { chosenProviders } from '../../../config/inputs.js';
import type { Place } from '../../../config/source.js';
import { allDone, groupBy } from '../../../core/collections.js';
import { InputError } from '../../../core/errors.js';
import { digest } from '../../../core/json.js';
import type { Query } from '../../../core/query.js';
import { type Controls, holdOf, isApproved } from '../../../engine/controls.js';
import { loadPrompt } from '../../../engine/models/prompts.js';
import { type Plan, totalCalls } from '../../../engine/plan.js';
import { openProvider, withProviders } from '../../../engine/providers.js';
import type { Session, Setup } from '../../../engine/session.js';
import { withToolSession } from '../../../engine/tool-session.js';
import { loadQuerySet } from '../../../queries/load.js';
import { selectQueries } from '../../../queries/select.js';
import { sum } from '../../../stats/describe.js';
import { type Store, withStore } from '../../../store/store.js';
import { cardOfRow, readCard } from '../card/format.js';
import { isTimeSensitive, needsAPerson } from '../card/health.js';
import { type CardPlace, openCardFile } from './file.js';
import { queueCards } from './queue.js';
import { type Built, buildCard, estimateCard, researcherModel } from './research.js';

export interface CardBuildOptions extends Place, CardPlace, Controls {
  /** The rows and providers of the run that the cards are for. */
  limit?: number;
  where?: string[];
  only?: string[];
  /** Also rebuild the time-sensitive cards that were not written today. */
  refresh?: boolean;
  /** Rebuild every card that was not written today. */
  all?: boolean;
}

export interface CardBuild {
  /** The file that holds the cards. */
  file: string;
  /** It is another file than the query set's. */
  apart: boolean;
  plan: Plan;
  approved: boolean;
  built: number;
  /** Those of them that a person should verify. */
  toVerify: number;
  failed: { id: string; reason: string }[];
  /** Left for later: stopped, over budget, a bad key. */
  pending: number;
  spentUsd: number;
}

const FINISHED = 'cards_built';
const NOTHING_DONE = { built: 0, toVerify: 0, failed: [], pending: 0, spentUsd: 0 };

/** The identity of the unfinished build of this work, or of a new one. A finished build is never replayed: its facts have aged. */
async function openIdentity(store: Store, work: unknown): Promise<string> {
  for (let number = 0; ; number++) {
    const identity = digest([work, number]);
    const [run] = await store.runs.list({ kind: 'tool', identity });
    if (!run || !(await store.runs.events(run.id)).some(({ kind }) => kind === FINISHED)) return identity;
  }
}

async function research(
  session: Session,
  built: Map<string, Built>,
  { onProgress, onWarning }: Controls,
): Promise<Pick<CardBuild, 'failed' | 'pending'>> {
  const { queries, budget, ledger, config } = session;
  const failed: CardBuild['failed'] = [];
  const holds = new Set<string>();
  const slots = pLimit(researcherModel(config).concurrency);
  const row = { name: 'cards', done: 0, errors: 0, total: queries.length };
  const one = async (query: Query): Promise<void> => {
    try {
      session.stopped.throwIfAborted();
      await budget?.admit(query.id, sum(estimateCard(session, query).map(({ worstUsd }) => worstUsd ?? 0)));
      const outcome = await buildCard(session, query);
      if ('failed' in outcome) row.errors = failed.push({ id: query.id, reason: outcome.failed });
      else built.set(query.id, outcome);
      row.done++;
      onProgress?.({
        providers: [row],
        get spentUsd() {
          return ledger.spentUsd;
        },
      });
    } catch (error) {
      const { reason, message } = holdOf(error);
      if (!holds.has(message)) onWarning?.({ code: reason, message });
      holds.add(message);
    } finally {
      budget?.release(query.id);
    }
  };
  await allDone(queries.map((query) => slots(() => one(query))));
  return { failed, pending: queries.length - row.done };
}

/** The file is read again, since its owner may have changed it during a long build. The card of a row that was reworded or removed is dropped. */
async function save(session: Session, place: CardPlace, built: Map<string, Built>): Promise<void> {
  const { config, queries: asked, providers } = session;
  if (built.size === 0) return;
  const file = await openCardFile(config, place);
  const texts = new Map(file.queries.map(({ id, query }) => [id, query]));
  for (const { id, query } of asked) if (texts.get(id) !== query) built.delete(id);
  await file.save(built);
  const { set } = await loadQuerySet(file.path, { map: file.apart ? {} : { ...config.settings.map, ...place.map } });
  if (providers[0]) await queueCards(session, set, providers[0].record);
}

function isDue(query: Query, today: string, { refresh = false, all = false }: CardBuildOptions): boolean {
  const card = cardOfRow(query);
  return !card || (card.asOf !== today && (all || (refresh && isTimeSensitive(query, card))));
}

/** Has a research agent write a card for each row that lacks one. What a stopped build has finished is written too. */
export async function buildCards(loaded: Config, options: CardBuildOptions): Promise<CardBuild> {
  const config: Config = { ...loaded, settings: { ...loaded.settings, protocol: 'cards' } };
  const file = await openCardFile(config, options);
  const today = new Date().toISOString().slice(0, 10);
  const chosen = selectQueries(file.queries, { ...options, seed: config.settings.seed, today }).queries;
  const queries = chosen.filter((query) => isDue(query, today, options));
  const model = researcherModel(config);
  const prompt = await loadPrompt(config, 'card-build');
  // One of the setups that a row tries stands for them all.
  const rows = groupBy(chosenProviders(config, options.only, chosen), ({ tried, spec }) => tried?.row ?? spec.name);
  const opening = [...rows.values()]
    .flatMap((setups) => setups.slice(0, 1))
    .map((entry) => openProvider(config, entry, chosen));
  return withProviders(opening, async (opened) => {
    const providers = opened.filter(({ api }) => api.search && !api.baseline);
    if (providers.length === 0)
      throw new InputError('Cards are researched through the providers, and none of them can search.');
    const setup: Setup = { config, queries, providers, live: true };
    const estimates = queries.flatMap((query) => estimateCard(setup, query));
    const totals = totalCalls(estimates, config.settings.budget_usd);
    const plan = { continues: null, protocol: 'cards', queries: queries.length, trials: 0, ...totals, warnings: [] };
    const about = { file: file.path, apart: file.apart, plan };
    if (queries.length === 0 && (options.output !== undefined || !file.mirrored)) await file.save(new Map());
    const approved = queries.length === 0 || (await isApproved(plan, options));
    if (queries.length === 0 || !approved) return { ...about, ...NOTHING_DONE, approved };

    const built = new Map<string, Built>();
    const asked = providers.map(({ name, record }) => [name, record.identity]).sort();
    const work = ['cards', model.identity, prompt.text, config.settings.results, asked];
    return withStore(config.store, { create: true }, async (store) =>
      withToolSession(store, setup, { ...options, identity: await openIdentity(store, work) }, async (session) => {
        const { failed, pending } = await research(session, built, options).finally(() =>
          save(session, options, built),
        );
        const toVerify = [...built.values()].filter(({ scoring_card }) => needsAPerson(readCard(scoring_card))).length;
        if (pending === 0) await store.runs.note(session.runId, FINISHED);
        const { spentUsd } = session.ledger;
        return { ...about, approved, built: built.size, toVerify, failed, pending, spentUsd };
      }),
    );
  });
}
