import { answeredBy } from '../../config/config.js';
import { allDone, byText, groupBy } from '../../core/collections.js';
import { digest } from '../../core/json.js';
import type { Query } from '../../core/query.js';
import type { Judged, Trial } from '../../core/trial.js';
import { hitCharactersOf } from '../../engine/rows.js';
import type { Session } from '../../engine/session.js';
import type { Duel } from './facts.js';
import { judgePair } from './judge.js';
import { type Output, outputOf } from './output.js';
import { resultFor, withPreference } from './preference.js';
import { ringOf } from './ring.js';
import { comparing } from './settings.js';

const ALONE = 'No other provider gave anything to compare it with.';

type Entrant = Trial & { output: Output };

/** What one comparison adds to one of its trials. */
interface Bout {
  provider: string;
  duel: Duel;
  reasons: string[];
  judged?: Judged;
  fault?: string;
}

const spaced = ({ text }: Output): string => text.replace(/\s+/g, ' ');

function withoutJudge(own: Entrant, rival: Entrant): Bout {
  const [mine, theirs] = [own.output.standing, rival.output.standing];
  const result = mine === 0 || mine < theirs ? 'loss' : mine > theirs ? 'win' : 'tie';
  const lack = Math.min(mine, theirs) === 0 ? 'A failed call loses.' : 'A blank answer loses.';
  const reasons = [result === 'tie' ? 'The two outputs are the same.' : lack];
  return { provider: own.provider, duel: { rival: rival.provider, result }, reasons };
}

async function compare(session: Session, query: Query, [one, other]: [Entrant, Entrant]): Promise<Bout[]> {
  if (one.output.standing < 2 || other.output.standing < 2 || spaced(one.output) === spaced(other.output))
    return [withoutJudge(one, other), withoutJudge(other, one)];
  // Which of the two is A follows from the texts alone, so people learn nothing from it.
  const hashOf = ({ output }: Entrant): string => digest([query.query, output.text]);
  const [a, b] = byText(hashOf(one), hashOf(other)) < 0 ? [one, other] : [other, one];
  const subject = digest(['comparison', hashOf(a), hashOf(b), query.time_sensitive ? session.runId : null]);
  const { winner, votes, positions, reasons, fault } = await judgePair(session, query, a.output, b.output);
  const boutOf = (own: Entrant, rival: Entrant, side: 'A' | 'B'): Bout => ({
    provider: own.provider,
    duel: {
      rival: rival.provider,
      result: resultFor(side, winner),
      judged: { subject, side, positions, lengths: [own.output.text.length, rival.output.text.length] },
    },
    reasons: [`With ${a.provider} as A: ${reasons[0]}`, `With ${b.provider} as A: ${reasons[1]}`],
    judged: { kind: 'comparison', subject, label: winner, ...(votes && { votes }), ...(fault && { queued: true }) },
    fault,
  });
  return [boutOf(a, b, 'A'), boutOf(b, a, 'B')];
}

async function comparePass(session: Session, query: Query, trials: Trial[]): Promise<Trial[]> {
  const { config } = session;
  const entrants: Entrant[] = [];
  for (const trial of trials) {
    const output = await outputOf(trial, answeredBy(config) ?? 'nobody', hitCharactersOf(session, trial.provider));
    if (output) entrants.push({ ...trial, output });
  }
  const bouts = (await allDone(ringOf(entrants).map((pair) => compare(session, query, pair)))).flat();
  return trials.map((trial) => {
    const own = bouts.filter(({ provider }) => provider === trial.provider);
    const others = trial.facts.judged?.filter(({ kind }) => kind !== 'comparison') ?? [];
    const judged = [...others, ...own.flatMap((bout) => bout.judged ?? [])];
    const facts = { ...trial.facts, duels: own.map(({ duel }) => duel), ...(judged.length > 0 && { judged }) };
    const detail = { ...trial.detail, duelReasons: own.map(({ reasons }) => reasons) };
    const entered = entrants.some(({ provider }) => provider === trial.provider);
    const ungraded = own.find(({ fault }) => fault)?.fault ?? ((!entered && trial.facts.ungraded) || ALONE);
    const isHeadline = comparing(session) === 'headline';
    return withPreference({ ...trial, facts, detail }, isHeadline, { ungraded, found: detail.hits.length > 0 });
  });
}

/** Compares the providers' trials of one query. A repeat, or a region, meets only its like. */
export async function comparePool(session: Session, query: Query, trials: Trial[]): Promise<Trial[]> {
  const passes = groupBy(trials, ({ repeat, region }) => `${repeat} ${region}`);
  return (await allDone([...passes.values()].map((pass) => comparePass(session, query, pass)))).flat();
}
