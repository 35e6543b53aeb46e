import { measure } from '../../report/core.js';
import type { RunData } from '../../report/data.js';
import { frameOf } from '../../report/frame.js';
import { headlineTrials, type Scores, scoresOf } from '../../report/scores.js';
import type { CoreReport } from '../../report/types.js';
import { scoreChanges } from './changes.js';
import { twinOf } from './differences.js';

/** This run beside the nearest run of another day. */
export interface DayAgreement {
  run: string;
  created_at: string;
  /** For each pick: whether the other run picks it too, or has it tied with its pick. Null if that run cannot say. */
  picks: { band: string; pick: string; other_pick: string | null; holds: boolean | null }[];
  /** The providers whose scores in the two runs differ by more than noise explains. */
  moved: string[];
  /** How many providers' scores were compared. */
  compared: number;
}

export async function agreementWith(data: RunData, core: CoreReport, other: RunData): Promise<DayAgreement> {
  const twins = data.providers.flatMap((own) => {
    const twin = twinOf(own, other.providers);
    return twin ? { own, twin } : [];
  });
  const providers = [...new Set(twins.map(({ twin }) => twin))];
  const trials = other.trials.filter(({ provider }) => providers.some(({ name }) => name === provider));
  const { verdicts } = (await measure({ ...other, providers, trials }))(core.decision);
  const picks = core.verdicts.flatMap(({ band, pick }) => {
    const twin = twins.find(({ own }) => own.name === pick)?.twin;
    const rivals = providers.filter((record) => record.band === twin?.band && !record.baseline).length;
    const theirs = rivals > 1 ? verdicts.find((verdict) => verdict.band === twin?.band) : undefined;
    const holds = twin && theirs?.pick ? [theirs.pick, ...theirs.tied].includes(twin.name) : null;
    return pick === null ? [] : { band, pick, other_pick: theirs?.pick ?? null, holds };
  });

  const [mine, theirs] = [headlineTrials(data), headlineTrials(other)];
  const scores = (all: typeof mine, name: string): Scores => scoresOf(all.get(name) ?? [], frameOf(data));
  const { stopWhenDecided: stoppedEarly, seed } = data.run.design;
  const changes = scoreChanges(
    twins.map(({ own, twin }) => ({ base: scores(theirs, twin.name), next: scores(mine, own.name) })),
    [...data.queries.values()],
    { stoppedEarly, seed },
  );
  return {
    run: other.run.id,
    created_at: other.run.createdAt,
    picks,
    moved: twins.filter((_, place) => changes[place]?.moved).map(({ own }) => own.name),
    compared: changes.filter(Boolean).length,
  };
}
