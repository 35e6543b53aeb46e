import type { Config } from '../../../config/config.js';
import type { ProviderEntry } from '../../../config/providers.js';
import { groupBy } from '../../../core/collections.js';
import { InputError } from '../../../core/errors.js';
import { digest } from '../../../core/json.js';
import type { Query } from '../../../core/query.js';
import type { Tuning, Warning } from '../../../core/run.js';
import { count, dollars, grouped, listOf } from '../../../core/words.js';
import type { RunProvider } from '../../../engine/providers.js';
import type { Setup } from '../../../engine/session.js';
import type { Stage } from '../../../engine/stage.js';
import { FEWEST_QUERIES } from '../../../report/decision/contest.js';
import { sum } from '../../../stats/describe.js';
import { dearestFinal, plannedRates, usdOf } from './costs.js';
import { MOST_RIVALS } from './heats.js';
import { roundsOf } from './rounds.js';
import { gridWords, smallerGrid } from './smaller.js';
import { scoredIn, split } from './split.js';

/** With fewer queries than this for each setup, the luckiest would win. */
const QUERIES_PER_SETUP = 2;

/** The queries in the order of a tuning run, and how many of them are raced. @throws InputError if they are too few. */
export function orderForRace(
  config: Config,
  setups: ProviderEntry[],
  all: Query[],
): { queries: Query[]; raced: number } {
  if (setups.length < 2)
    throw new InputError({
      message: 'There is only one setup, so there is nothing to race.',
      fix: 'Give its provider a "try", such as { results: [5, 10] }, or list another provider.',
    });
  const { raced, kept } = split(all);
  const needed = Math.max(FEWEST_QUERIES, QUERIES_PER_SETUP * setups.length);
  if (scoredIn(raced) >= needed) return { queries: [...raced, ...kept], raced: raced.length };
  const most = Math.floor(scoredIn(raced) / QUERIES_PER_SETUP);
  const fewer =
    scoredIn(raced) >= FEWEST_QUERIES &&
    smallerGrid(setups, config.settings.decision.current, { needOf: ({ length }) => length, most });
  throw new InputError({
    message: `${count(setups.length, 'setup')} need at least ${grouped(needed)} queries to race on and ${Math.max(FEWEST_QUERIES, scoredIn(kept))} more to confirm the winner, and there are ${grouped(scoredIn(all))} to score.`,
    fix: fewer
      ? `Add queries, or try less. ${gridWords(setups, fewer)}`
      : `Add queries: ${2 * FEWEST_QUERIES} are enough for ${FEWEST_QUERIES / QUERIES_PER_SETUP} setups. Or compare them with "searchproof run".`,
  });
}

/** For each setup that sends the same request as an earlier one, at the same price, that one's name. */
function sharesOf(providers: RunProvider[], setups: ProviderEntry[]): Tuning['shares'] {
  const searching = setups.filter(({ spec }) => providers.some(({ name, api }) => name === spec.name && api.search));
  const groups = groupBy(searching, ({ asked, spec }) => {
    const { read_results: _, max_hit_characters: __, answer_model: ___, ...sent } = asked;
    // An endpoint that is not told how many results to give has its list cut here.
    if (spec.use === 'http' && !/\{\{\s*results/.test(JSON.stringify(sent))) sent.results = undefined;
    return digest([sent, spec.usd_per_1k, spec.api_key]);
  });
  return Object.fromEntries(
    [...groups.values()].flatMap(([first, ...others]) => others.map(({ spec }) => [spec.name, first?.spec.name ?? ''])),
  );
}

/** How a tuning run is laid out. @throws InputError if its setups cannot be raced. */
export function tuningOf(providers: RunProvider[], setups: ProviderEntry[], raced: number, canShare: boolean): Tuning {
  const rivals = providers.filter(({ record }) => !record.baseline);
  const bands = [...groupBy(rivals, ({ record }) => record.band).keys()];
  if (bands.length > 1)
    throw new InputError({
      message: `A race has one winner, and these setups are in the bands ${listOf(bands)}.`,
      fix: 'Give them one "band", or choose among them with --only.',
    });
  if (rivals.length < 2) throw new InputError('A baseline is never the pick, so there are not two setups to race.');
  return { raced, shares: canShare ? sharesOf(providers, setups) : {} };
}

/** What the plan says of a new race. @throws InputError if the budget cannot pay for its first round and the confirming. */
export function affordRace(setup: Setup, stages: Stage[], setups: ProviderEntry[], tuning: Tuning): Warning {
  const { queries, config } = setup;
  const { budget_usd: budget, decision } = config.settings;
  const rates = plannedRates(setup, stages, tuning);
  const [[first = 0], kept] = [roundsOf(queries.slice(0, tuning.raced)), queries.length - tuning.raced];
  const costsOf = (some: ProviderEntry[]): [round: number, confirming: number] => {
    const names = new Set(some.map(({ spec }) => spec.name));
    const own = rates.filter(({ name }) => names.has(name));
    const current = own.find(({ name }) => name === decision.current);
    return [first * usdOf(own), kept * usdOf(dearestFinal(own, current))];
  };
  const [round, confirming] = costsOf(setups);
  if (budget !== undefined && round + confirming > budget + 1e-9) {
    const fewer = smallerGrid(setups, decision.current, { needOf: (some) => sum(costsOf(some)), most: budget });
    throw new InputError(
      config.locate(
        ['budget_usd'],
        `${count(setups.length, 'setup')} need about ${dollars(round + confirming)}, and the budget is ${dollars(budget)}: ${dollars(round)} for a first round of ${first} queries, and ${dollars(confirming)} to confirm on ${grouped(kept)}.`,
        fewer
          ? `Raise budget_usd, or try less. ${gridWords(setups, fewer)}`
          : `Not even two would fit. Raise budget_usd${kept > FEWEST_QUERIES ? ', or confirm on fewer queries with --limit' : ''}.`,
      ),
    );
  }
  const finalists = `The winner${decision.current ? `, ${decision.current}` : ''} and up to ${MOST_RIVALS} rivals`;
  const cost =
    round > 0
      ? ` The estimate is for a race that drops nobody. If it drops all but one in its first round, it comes to about ${dollars(round + confirming)} or less.`
      : '';
  return {
    code: 'race',
    message: `${count(setups.length, 'setup')} race on up to ${grouped(tuning.raced)} queries. ${finalists} then run on ${grouped(kept)} others.${cost}`,
  };
}
