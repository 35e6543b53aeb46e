import type { Decision } from '../../config/decision.js';
import { pairOf } from '../../core/collections.js';
import { count, dollars, percent } from '../../core/words.js';
import { isRelative, nameOf } from '../catalog.js';
import { UNKNOWN } from '../metrics.js';
import type { Pair, ProviderFigures } from '../types.js';
import { breakEvens } from './break-even.js';
import { type Challenge, isOpen } from './challenges.js';
import { changeOf } from './change.js';
import { type Contest, FEWEST_QUERIES, gradedOf } from './contest.js';
import { moreQueries } from './more-queries.js';
import { purchase, yearlyStake } from './next.js';
import type { Entrant } from './pick.js';
import type { LeftOut } from './rivals.js';
import { type Ruling, rule } from './rule.js';
import type { Next, Setting, Verdict } from './types.js';
import { doubtWords, purchaseWords, riskWords, settledWords, whyPicked } from './words.js';

/** One band of a report, ready to be decided under any settings. */
export interface Band {
  band: string;
  contest: Contest;
  setting: Setting;
  providers: ProviderFigures[];
  pairs: Pair[];
  /** Why no verdict can be settled, whatever the figures say. */
  distrust?: string;
}

const leftOutWords = (leftOut: LeftOut[]): string[] =>
  leftOut.map(({ provider, why }) => `${provider} is left out: it ${why}.`);

function withoutPick({ band, contest, setting, providers }: Band, ruling: Ruling, decision: Decision): Verdict {
  const { sparse } = ruling;
  const leftOut = ruling.leftOut.filter(({ cause }) => cause !== 'few');
  const graded = Math.max(0, ...sparse.map(gradedOf));
  const why =
    graded > 0
      ? `only ${count(graded, 'query is', 'queries are')} graded, and a pick needs ${FEWEST_QUERIES}`
      : sparse.length > 0 || contest.candidates.every((it) => gradedOf(it) === 0)
        ? 'no query has been graded'
        : contest.candidates.some(({ scores }) => scores.some((score) => score > 0))
          ? 'every provider is left out'
          : 'no provider succeeded on any query';
  const finished = providers.every(
    ({ name, trials }) => trials.pending === 0 || !sparse.some((it) => it.name === name),
  );
  const more = Math.ceil(((FEWEST_QUERIES - graded) * setting.queries.length) / graded);
  const next = graded > 0 && finished ? purchase(more, sparse, { contest, setting }, decision) : null;
  const reason = [
    `No pick: ${why}.`,
    ...(next ? [`${purchaseWords(next)} would give one.`] : []),
    ...leftOutWords(leftOut),
  ];
  const rest = { at_risk: null, rival: null, next, corrected: false, left_out: leftOut, break_even: [], change: null };
  return { band, pick: null, tied: [], reason: reason.join(' '), status: 'open', ...rest };
}

/** What to do about the rivals that are still open. */
function adviceOn(
  open: Challenge[],
  pick: Entrant,
  ruling: Ruling,
  { contest, setting, providers }: Band,
  decision: Decision,
): { next: Next | null; words: string } {
  const buyers = ruling.entrants.filter((it) => it === pick || open.some(({ rival }) => rival === it));
  if (providers.some(({ name, trials }) => trials.pending > 0 && buyers.some((it) => it.name === name)))
    return { next: null, words: 'Finish the run first.' };
  // More queries do nothing for the doubt that comes from having few labels.
  if (open.some(({ rival, gap }) => (pick.doubt + rival.doubt) / gap.n ** 2 > gap.error ** 2 / 2))
    return { next: null, words: `More labels would narrow that: run "searchproof review ${setting.runId}".` };
  if (open.some(({ gap }) => gap.n > 0 && !Number.isFinite(gap.error)))
    return { next: null, words: 'All the queries are in one cluster. Add some on other subjects.' };
  const queries = moreQueries(ruling, contest);
  if (queries === null)
    return {
      next: null,
      words: `The gap lies so near the margin that no number of queries is likely to settle it, so stop and take ${pick.name}.`,
    };
  const clustered = new Set(pick.units?.map(({ cluster }) => cluster)).size < (pick.units?.length ?? 0);
  const [next, stake] = [purchase(queries, buyers, { contest, setting }, decision), yearlyStake(ruling)];
  if (next.usd === null || stake === null || next.usd <= stake)
    return {
      next,
      words: `${purchaseWords(next)} would settle it four times in five${clustered ? ', if they bring new clusters at the same rate' : ''}.`,
    };
  const words = `${purchaseWords(next)} would cost more than the ${dollars(stake)} that they could save in a year, so stop and take ${pick.name}.`;
  return { next: null, words };
}

/** One band's verdict, with its reasons and its advice. */
export function verdictOn(field: Band, decision: Decision): Verdict {
  const { band, contest, setting, providers, pairs, distrust } = field;
  const ruling = rule(contest, decision);
  const { picked, challenges, doubts, leftOut, corrected, entrants } = ruling;
  const settled = ruling.settled && !distrust;
  if (!picked) return withoutPick(field, ruling, decision);
  const { pick } = picked;
  const metric = corrected ? `${setting.headline}_corrected` : setting.headline;
  const { value, low, high } = providers.find(({ name }) => name === pick.name)?.metrics[metric] ?? UNKNOWN;
  const figure = `${corrected ? 'corrected ' : ''}${nameOf(setting.headline)} ${percent(value)}, 95% interval ${percent(low)} to ${percent(high)}`;
  const open = challenges.filter(isOpen).sort((a, b) => b.most - a.most);
  const advice =
    open.length > 0 && !distrust && !ruling.wary ? adviceOn(open, pick, ruling, field, decision) : undefined;
  const alone = entrants.length === 1;
  const reason = [
    !alone
      ? `Choose ${pick.name} (${figure}): ${whyPicked(picked, ruling)}.`
      : leftOut.length > 0
        ? `Choose ${pick.name} (${figure}): no rival is left.`
        : `${pick.name} (${figure}) has no rival here, so nothing was compared.`,
    corrected &&
      "People's labels show that the judge errs differently for different providers, so the pick follows the corrected scores.",
    settled ? !alone && settledWords(ruling) : 'This is still open.',
    open[0] && riskWords(open[0], ruling),
    advice?.words,
    distrust,
    ...doubts
      .filter((doubt, at) => doubts.findIndex(({ kind }) => kind === doubt.kind) === at)
      .map((it) => doubtWords(it, setting)),
    ...leftOutWords(leftOut),
  ];
  const isTied = (name: string): boolean => pairOf(pairs, name, pick.name)?.winner === null;
  return {
    band,
    pick: pick.name,
    tied: entrants.map(({ name }) => name).filter((name) => name !== pick.name && isTied(name)),
    reason: reason.filter(Boolean).join(' '),
    status: settled ? 'settled' : 'open',
    at_risk: Math.min(1, Math.max(0, ...challenges.map(({ most }) => most))),
    rival: open[0]?.rival.name ?? doubts.find(({ instead }) => instead !== pick.name)?.instead ?? null,
    next: advice?.next ?? null,
    corrected,
    left_out: leftOut,
    break_even: decision.wrong_answer_usd || isRelative(setting.headline) ? [] : breakEvens(ruling),
    change: changeOf(ruling, contest, setting, decision),
  };
}
