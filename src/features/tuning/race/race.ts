import { Pending } from '../../../core/errors.js';
import type { Query } from '../../../core/query.js';
import { type EarlyStop, type Run, type Scoring, sourceOf, type Tuning, trialKeys } from '../../../core/run.js';
import { blankTrial, isMade, keyOf, perProvider, type TrialSummary, taskUsd } from '../../../core/trial.js';
import { count, dollars, listOf } from '../../../core/words.js';
import type { Referee } from '../../../engine/referee.js';
import type { Session } from '../../../engine/session.js';
import { isRelative } from '../../../report/catalog.js';
import { asReported } from '../../../report/data.js';
import { decisionOn } from '../../../report/decision/bands.js';
import { gradedOf } from '../../../report/decision/contest.js';
import { contestsSoFar } from '../../../report/decision/so-far.js';
import { frameFor } from '../../../report/frame.js';
import { mean, sum } from '../../../stats/describe.js';
import { dearestFinal, type Rate, usdOf } from './costs.js';
import { type Heat, heatOf, rivalsIn } from './heats.js';
import { roundsOf } from './rounds.js';

/** A setup with more of its trials pending than this holds the race up. */
const MOST_PENDING = 0.1;
/** What is kept back for confirming, over its cost at the rates so far. */
const SAFETY = 1.1;

/**
 * Races the setups in rounds. A round starts only when the one before it has been judged, so that the outcome depends
 * on neither timing nor the number of workers. All that it decides is in the scoring, from which it also goes on.
 */
export function tuningRace(
  session: Session,
  { run: { design }, scoring }: { run: Run; scoring: Scoring },
  tuning: Tuning,
): Referee {
  const { store, runId, config } = session;
  const [decision, budget] = [decisionOn(scoring.headline, config.settings.decision), config.settings.budget_usd];
  const positions = new Map(design.queryIds.map((id, position) => [id, position]));
  const positionOf = ({ id }: Query): number => positions.get(id) ?? 0;
  const raced = session.queries.filter((query) => positionOf(query) < tuning.raced);
  const kept = session.queries.length - raced.length;
  const frame = frameFor(raced, false);
  const rounds = roundsOf(raced);
  const lastOfRound = new Map(rounds.map((end, round) => [raced[end - 1]?.id, round]));
  const isIn = ({ name }: { name: string }): boolean => !scoring.stops.some(({ provider }) => provider === name);

  /** What a query has cost each setup so far, with an equal part of what is charged to nobody. */
  async function ratesOf(stored: TrialSummary[]): Promise<Rate[]> {
    const made = stored.filter(isMade);
    const totals = await store.exchanges.totals(runId);
    const judging = sum(totals.map(({ purpose, usd }) => (purpose === 'judge' ? (usd ?? 0) : 0))) / made.length;
    const passes = design.repeats * design.regions.length;
    return [...perProvider(made)].map(([name, own]) => {
      const searchUsd = passes * mean(own.map(({ facts }) => facts.spend.searchUsd ?? 0));
      const usd = passes * (judging + mean(own.map((trial) => taskUsd(trial) ?? 0)));
      return { name, source: sourceOf(tuning, name), searchUsd, otherUsd: usd - searchUsd };
    });
  }

  /** Whether the budget has room for so many more queries of the race, and which rivals it can pay for if it ends now. */
  async function afford(
    stored: TrialSummary[],
    heat: Heat,
    more: number,
  ): Promise<{ more: boolean; rivals: string[] }> {
    const rivals = rivalsIn(heat);
    if (budget === undefined) return { more: true, rivals };
    const [rates, left] = [await ratesOf(stored), budget - (await store.exchanges.chargedUsd(runId))];
    const [running, current] = [rates.filter(isIn), rates.find(({ name }) => name === decision.current)];
    const final = (): Rate[] => rates.filter(({ name }) => [heat.leader, decision.current, ...rivals].includes(name));
    while (rivals.length > 0 && SAFETY * kept * usdOf(final()) > left) rivals.pop();
    return { more: more * usdOf(running) + SAFETY * kept * usdOf(dearestFinal(running, current)) <= left, rivals };
  }

  async function judgeRound(round: number, through: number): Promise<void> {
    const asked = raced.slice(0, rounds[round]);
    const providers = scoring.providers.filter(isIn);
    const stored = (await store.trials.summaries(scoring.id)).map(asReported);
    const byKey = new Map(stored.map((trial) => [keyOf(trial), trial]));
    const trials = asked.flatMap((query) =>
      trialKeys(design, providers, query).map((key) => byKey.get(keyOf(key)) ?? blankTrial(key, 'pending')),
    );
    const late = [...perProvider(trials)].flatMap(([name, own]) =>
      own.filter(({ state }) => state === 'pending').length > MOST_PENDING * own.length ? name : [],
    );
    if (late.length > 0) {
      const names = listOf(late.length > 3 ? [...late.slice(0, 3), count(late.length - 3, 'other')] : late);
      const message = `The race waits for the pending trials of ${names}. Run the same command to go on.`;
      return session.halt(new Pending('not_collected', message));
    }
    const [contest] = await contestsSoFar(store, design, { ...scoring, providers }, { asked, trials, frame });
    const heat = heatOf(contest ?? { candidates: [], hardWins: [], anytime: true }, decision);
    const stop = (provider: string, behind: string | null): EarlyStop => ({
      provider,
      behind,
      after: through,
      through,
    });
    scoring.stops.push(
      ...heat.dropped.map(({ provider, behind }) => stop(provider, behind)),
      ...providers.flatMap(({ name, baseline }) => (baseline ? stop(name, null) : [])),
    );

    const running = providers.filter(isIn);
    const more = (rounds[round + 1] ?? asked.length) - asked.length;
    const open = more > 0 && running.length > 1 && contest?.candidates.some((it) => gradedOf(it) > 0);
    const affordable = await afford(stored, heat, more);
    if (open && affordable.more) return store.runs.saveScoring(scoring);
    if (open)
      await session.warn({
        code: 'race_cut_short',
        message: `The race ended after ${asked.length} of its ${raced.length} queries with ${count(running.length, 'setup')} still in it, to keep enough of the ${dollars(budget ?? null)} for confirming.`,
      });
    const finalists = heat.leader === undefined ? [] : [heat.leader, decision.current, ...affordable.rivals];
    // A preference can be confirmed only against a rival, even one that never won.
    if (isRelative(scoring.headline) && new Set(finalists.filter(Boolean)).size === 1)
      finalists.push(heat.chasers[0] ?? providers.find(({ name }) => name !== heat.leader)?.name);
    scoring.stops = [...scoring.stops, ...running.map(({ name }) => stop(name, null))].map((it) =>
      finalists.includes(it.provider) ? { ...it, until: tuning.raced } : it,
    );
    scoring.race = { winner: heat.leader ?? null };
    await store.runs.saveScoring(scoring);
  }

  return {
    endsRound: ({ id }) => lastOfRound.has(id),
    async observe(query) {
      const [round, through] = [lastOfRound.get(query.id), positionOf(query) + 1];
      // A race that goes on does not judge again a round that it has acted on.
      if (round !== undefined && !scoring.race && scoring.stops.every((stop) => stop.through < through))
        await judgeRound(round, through);
    },
  };
}
