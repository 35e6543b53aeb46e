import { byText } from '../core/collections.js';
import { InputError } from '../core/errors.js';
import type { Query } from '../core/query.js';
import { keyOf, type Trial, type TrialKey } from '../core/trial.js';
import { holdOf } from '../engine/controls.js';
import { needsPool, pooled } from '../engine/pool.js';
import type { Session } from '../engine/session.js';
import { OpenTrial } from '../engine/trial.js';
import { actAnew } from '../features/agent/index.js';
import type { Protocol } from '../protocols/protocol.js';
import type { Corrected } from './corrected.js';
import { type Difference, describeDifference, differences, type Leeway } from './differences.js';

export interface Mismatch {
  trial: TrialKey;
  message: string;
}

/** What a trial that another version scored may differ in. */
export type Allowance = Leeway & { corrected: Corrected };

const SHOWN = 3;
const UNANSWERED =
  'It rests on a call that is not in the exchanges: one was removed, or what went into its request was altered.';

function reopen(session: Session, query: Query, { queryId, provider, repeat, region }: TrialKey): OpenTrial {
  const found = session.providers.find(({ name }) => name === provider);
  if (!found) throw new InputError(`The run has no provider "${provider}".`);
  return new OpenTrial(session, { queryId, provider, repeat, region }, query, found);
}

/** Undefined if the work needs a call that is not stored. */
const ifStored = <T>(work: Promise<T>): Promise<T | undefined> => work.catch((error: unknown) => void holdOf(error));

function describe(found: Iterable<Difference>): string {
  const all = [...found];
  const shown = all.slice(0, SHOWN).map((difference) => describeDifference(difference, 'the evidence gives'));
  return [...shown, ...(all.length > SHOWN ? [`And ${all.length - SHOWN} more.`] : [])].join(' ');
}

/** Unless all hits' pages are read, a trial traces its answer through whichever pages had been fetched by then. */
function dependsOnOrder({ config: { settings } }: Session, { path }: Difference): boolean {
  return settings.check_citations && !settings.pages.read_hits && /^facts\.trace\.(fetched|named)Rank$/.test(path);
}

/** Runs the protocol again on one query's stored exchanges, and gives the trials that do not come out as stated. */
export async function replayQuery(
  session: Session,
  protocol: Protocol,
  query: Query,
  stated: Trial[],
  leeway: Allowance,
): Promise<Mismatch[]> {
  const wantsPool = needsPool(session, protocol.stages, query);
  const mismatches: Mismatch[] = [];
  const derived = new Map<string, Trial>();
  let asksAnew = false;
  for (const trial of stated.toSorted((a, b) => byText(keyOf(a), keyOf(b)))) {
    const open = reopen(session, query, trial);
    const outcome = await ifStored(protocol.trial(open));
    if (wantsPool) open.facts.pooled = false;
    if (outcome) derived.set(keyOf(trial), open.close(outcome));
    else {
      const [hits, found] = [trial.detail.hits, open.detail.hits];
      const cause = found.length > 0 ? describe(differences({ hits }, { hits: found }, leeway)) : '';
      // An agent's searches follow from its model's replies, and a report's pages are listed once its claims are judged.
      const hitsComeLater = trial.detail.agent !== undefined || protocol.answeredBy === 'provider';
      const searched = found.length === hits.length || hitsComeLater;
      if (!cause && searched && leeway.corrected.inTrial(trial, query)) asksAnew = true;
      else mismatches.push({ trial, message: `${cause} ${UNANSWERED}`.trim() });
    }
  }
  // Without one trial's hits, every other in the pool would look altered too.
  if (wantsPool && (asksAnew || mismatches.length > 0)) return mismatches;

  const waiting = stated.flatMap((trial) => (wantsPool && trial.facts.pooled && derived.get(keyOf(trial))) || []);
  // As they would come from the store.
  const stored: Trial[] = JSON.parse(JSON.stringify(waiting));
  const graded = stored.length > 0 ? await ifStored(pooled(session, protocol.stages, query, stored)) : [];
  if (!graded) {
    const causes = stated.flatMap((trial) => {
      const [hits, found] = [trial.detail.hits, derived.get(keyOf(trial))?.detail.hits];
      const cause = describe(differences({ hits }, { hits: found }, leeway));
      return cause ? { trial, message: `${cause} ${UNANSWERED}` } : [];
    });
    if (causes.length > 0) return causes;
    const explained = stated.filter((trial) => leeway.corrected.inTrial(trial, query)).length > 0;
    return explained ? [] : stored.map((trial) => ({ trial, message: UNANSWERED }));
  }
  for (const trial of graded) derived.set(keyOf(trial), trial);
  for (const trial of stated) {
    const found = derived.has(keyOf(trial)) ? [...differences(trial, derived.get(keyOf(trial)), leeway)] : [];
    const message = describe(
      found.filter(
        (difference) =>
          !dependsOnOrder(session, difference) &&
          !leeway.corrected.inTrial(trial, query, difference, derived.get(keyOf(trial))),
      ),
    );
    if (message) mismatches.push({ trial, message });
  }
  return mismatches;
}

/** A rescore only reads what the built-in agent did. This runs it again, under each of the settings that it may have had. */
export async function replayAgent(
  agents: { session: Session; queries: Map<string, Query> }[],
  trial: Trial,
  leeway: Allowance,
): Promise<Mismatch[]> {
  let message = UNANSWERED;
  for (const { session, queries } of agents) {
    const query = queries.get(trial.queryId);
    const row = session.providers.find(({ name }) => name === trial.provider);
    if (!query || !row) continue;
    if (row.api.builtIn) return [];
    const acted = await ifStored(actAnew(reopen(session, query, trial)));
    if (acted) {
      const today = { ...trial, facts: { ...trial.facts, ungraded: acted.record.fault } };
      const found = [...differences({ agent: trial.detail.agent }, { agent: acted.record }, leeway)];
      message = describe(found.filter((difference) => !leeway.corrected.inTrial(trial, query, difference, today)));
    }
    if (message === '' || (!acted && leeway.corrected.inTrial(trial, query))) return [];
  }
  return [{ trial, message }];
}
