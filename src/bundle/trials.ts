import { configOfRow } from '../config/row-config.js';
import { isSkipped, type RunDesign, type Scoring, trialKeys, type Warning } from '../core/run.js';
import { keyOf, type TrialKey } from '../core/trial.js';
import { count, listOf } from '../core/words.js';
import { hasAnswerModel } from '../engine/models/models.js';
import { storedEntry } from '../engine/providers.js';
import type { Session } from '../engine/session.js';
import { protocolNamed } from '../protocols/choose.js';
import { FEATURES } from '../protocols/protocol.js';
import { localExecutor } from '../run/execute.js';
import { changedSettings } from '../run/recipe.js';
import { seriesOf } from '../run/scoring.js';
import type { Store } from '../store/store.js';
import { latestOf } from './contents.js';
import { describeDifference, differences } from './differences.js';
import type { Findings } from './findings.js';
import { partName, RUN_FILE } from './layout.js';
import { checkModelCalls } from './model-calls.js';
import type { Bundle } from './read.js';
import { type Allowance, type Mismatch, replayAgent, replayQuery } from './replay.js';
import { qrelsIn, replayConfig, replaySession } from './replay-setup.js';

function nameOf({ queryId, provider, repeat, region }: TrialKey): string {
  return `Query "${queryId}", ${provider}${repeat > 0 ? `, repeat ${repeat + 1}` : ''}${region && `, from ${region}`}`;
}

/** The method that readers are shown must be the one that the trials are replayed with. */
async function checkMethod(
  design: RunDesign,
  scoring: Scoring,
  session: Session,
  { corrected }: Allowance,
  { faults }: Findings,
): Promise<void> {
  const protocol = protocolNamed(design.protocol);
  const method = changedSettings(session.config, 'scores');
  for (const stage of protocol.stages) Object.assign(method, (await stage.describe?.(session))?.method);
  const derived = {
    headline: protocol.headline(session),
    series: seriesOf(design, scoring, scoring),
    method: { ...scoring.method, ...method },
  };
  const stated = { headline: scoring.headline, series: scoring.series, method: scoring.method };
  for (const difference of differences(stated, derived, { additions: true })) {
    // The series covers the prompts' texts, and only a part of the qrels is here.
    if (/^method\.(\w+_prompt|qrels)$/.test(difference.path) || corrected.inScoring(difference)) continue;
    faults.push({ file: RUN_FILE, message: describeDifference(difference, "the run's settings and prompts give") });
  }
}

async function checkCanaries(bundle: Bundle, session: Session, raised: Warning[], { faults }: Findings): Promise<void> {
  await localExecutor(session, protocolNamed(bundle.run.design.protocol), session.scoringId ?? '').prepare();
  const told = new Set<unknown>();
  for await (const { data } of bundle.events()) told.add(data.message);
  for (const { message } of raised.filter(({ code, message }) => code === 'canary_failed' && !told.has(message)))
    faults.push({ file: partName('events', 1), message: `This warning was removed: ${message}` });
}

function takenOnTrust({ run: { design }, scorings }: Bundle, scoring: Scoring): string[] {
  return [
    ...FEATURES.map(({ unverifiable }) => unverifiable?.(design, scoring)),
    design.stopWhenDecided && scoring.stops.length > 0 && 'The points at which early stopping dropped providers.',
    scorings.length > 1 && `The trials of ${count(scorings.length - 1, 'earlier scoring')}, which give no figure.`,
  ].flatMap((sentence) => sentence || []);
}

/** Derives the latest scoring's trials again from the exchanges and judgments that `store` has loaded. */
export async function checkTrials(bundle: Bundle, store: Store, leeway: Allowance, findings: Findings): Promise<void> {
  const { run, scorings } = bundle;
  const latest = latestOf(bundle);
  const table = `trials/${latest.number}`;
  const qrels = latest.method.qrels === undefined ? new Map() : await qrelsIn(bundle.trials(latest));
  const setups = scorings.map((scoring) => ({ scoring, config: replayConfig(run, scoring, qrels) }));
  const twofold = await checkModelCalls(
    bundle,
    setups.flatMap(({ scoring, config }) => [
      config,
      ...scoring.providers.flatMap((row) =>
        config.replay?.models[row.name] ? configOfRow(config, storedEntry(row)) : [],
      ),
    ]),
    leeway.corrected,
    findings,
  );
  const raised: Warning[] = [];
  const session = await replaySession(store, run, latest, replayConfig(run, latest, qrels), (it) => raised.push(it));
  const runsAgent = 'agent_prompt' in run.design.stages;
  const agents: Parameters<typeof replayAgent>[0] = [];
  const excused = new Set<string>();
  let [replayed, unfinished] = [0, 0];

  const note = async ({ trial, message }: Mismatch): Promise<void> => {
    if (twofold.has(trial.queryId)) return void excused.add(trial.queryId);
    const calls = (await store.exchanges.of(run.id, trial)).map(({ id }) => bundle.placeOf('exchanges', id));
    const lines = calls.slice(0, 4).map(({ file, line }) => `${file}:${line}`);
    const evidence = lines.length > 0 ? ` See ${listOf(lines)}.` : '';
    findings.faults.push({
      ...bundle.placeOf(table, keyOf(trial)),
      message: `${nameOf(trial)}: ${message}${evidence}`,
    });
  };
  try {
    for (const { scoring, config } of setups.filter(({ config }) => runsAgent && hasAnswerModel(config)).reverse()) {
      const own = await replaySession(store, run, scoring, config);
      agents.push({ session: own, queries: new Map(own.queries.map((query) => [query.id, query])) });
    }
    await checkMethod(run.design, latest, session, leeway, findings);
    await checkCanaries(bundle, session, raised, findings);
    const positions = new Map(run.design.queryIds.map((id, position) => [id, position]));
    for (const query of session.queries) {
      const stated = (await store.trials.ofQueries(latest.id, [query.id])).filter(({ state }) => state !== 'pending');
      const mismatches = await replayQuery(session, protocolNamed(run.design.protocol), query, stated, leeway);
      for (const trial of runsAgent ? stated : []) mismatches.push(...(await replayAgent(agents, trial, leeway)));
      const done = new Set(stated.filter(({ facts }) => facts.pooled !== false).map(keyOf));
      const left = trialKeys(run.design, latest.providers, query).filter(
        (key) => !done.has(keyOf(key)) && !isSkipped(latest, key.provider, positions.get(query.id) ?? 0),
      );
      if (!latest.complete) unfinished += left.length;
      else mismatches.push(...left.map((trial) => ({ trial, message: 'The run is complete, but lacks this trial.' })));
      for (const mismatch of mismatches) await note(mismatch);
      replayed += stated.length;
    }
  } finally {
    await Promise.all([session, ...agents.map((agent) => agent.session)].map((each) => each.close()));
  }
  findings.recomputed.push(
    `The hits, answers, latency, cost and score of ${count(replayed, 'trial')}, from the raw exchanges and the judgments.`,
  );
  findings.unverified.push(...takenOnTrust(bundle, latest));
  if (unfinished > 0) findings.unverified.push(`${count(unfinished, 'pending trial')}, left out of the scores.`);
  if (excused.size > 0)
    findings.unverified.push(
      `The trials of ${listOf([...excused].map((id) => `"${id}"`))} do not come out as stated. A call for them was made twice, and they may rest on either outcome.`,
    );
}
