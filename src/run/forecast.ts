import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { memo } from '../core/collections.js';
import { Pending } from '../core/errors.js';
import { perProvider, type TrialSummary } from '../core/trial.js';
import { dollars } from '../core/words.js';
import { type Controls, holdOf, isApproved } from '../engine/controls.js';
import type { Forecast, Plan } from '../engine/plan.js';
import type { Session } from '../engine/session.js';
import type { Stage } from '../engine/stage.js';
import { sum } from '../stats/describe.js';
import type { Executor } from './execute.js';
import type { QueryWork } from './plan.js';

/** How many of each provider's trials are measured. */
const FIRST_TRIALS = 3;
/** A forecast of more than this many times the estimate needs approval again. */
const FAR_ABOVE = 2;
/** The calls whose cost a trial records. For the others, such as a judge's, the estimate stands. */
const MEASURED = ['search', 'fetch', 'answer'];

const knownUsd = ({ facts: { spend } }: TrialSummary): number =>
  (spend.searchUsd ?? 0) + (spend.fetchUsd ?? 0) + (spend.answerUsd ?? 0);

const knownTotal = (calls: Plan['calls']): number => sum(calls.map(({ usd }) => usd ?? 0));

function forecastOf(
  plan: Plan,
  estimatedUsd: number,
  totals: Map<string, number>,
  done: TrialSummary[],
  seconds: (left: Map<string, number>) => number,
): Forecast {
  const byProvider = perProvider(done);
  const measured = [...totals].map(([name, total]) => {
    // One that has finished nothing yet is taken to cost what the others did.
    const own = byProvider.get(name) ?? done;
    return (total * sum(own.map(knownUsd))) / own.length;
  });
  const left = new Map([...totals].map(([name, total]) => [name, total - (byProvider.get(name)?.length ?? 0)]));
  const usd = sum(measured) + knownTotal(plan.calls.filter(({ purpose }) => !MEASURED.includes(purpose)));
  return {
    trials: done.length,
    usd,
    allPriced:
      done.every(({ facts: { spend } }) => !Object.values(spend).includes(null)) &&
      plan.calls.every(({ purpose, usd }) => usd !== null || MEASURED.includes(purpose)),
    secondsLeft: seconds(left),
    estimatedUsd,
    // A budget cannot cap what the plan could not price, which is the spending of the user's own agent.
    farAbove: Math.min(usd, plan.usd === null ? usd : (plan.budgetUsd ?? usd)) > FAR_ABOVE * estimatedUsd,
  };
}

/**
 * Measures the first trials where a plan is only a guess, and forecasts the rest from them. In a run that costs
 * money a provider's other trials wait for that, and for a second approval if the forecast is far above the estimate.
 */
export function withForecast(
  executor: Executor,
  session: Session,
  stages: Stage[],
  { plan, work }: { plan: Plan; work: QueryWork[] },
  controls: Controls,
): Executor {
  const secondsLeft = stages.find((stage) => stage.secondsLeft)?.secondsLeft;
  const keys = perProvider(work.flatMap(({ planned }) => planned));
  const totals = new Map([...keys].map(([name, { length }]) => [name, length]));
  if (!secondsLeft || !session.live || Math.max(0, ...totals.values()) <= FIRST_TRIALS) return executor;

  const first = new Map<string, Promise<unknown>[]>();
  const checks = new Map<string, Promise<void>>();
  const done: TrialSummary[] = [];
  const start = performance.now();
  let approvedUsd = knownTotal(plan.calls);
  let shown = false;
  const weigh = async (): Promise<void> => {
    if (done.length === 0 || session.stopped.aborted) return;
    const forecast = forecastOf(plan, approvedUsd, totals, done, (left) => secondsLeft(session, done, left));
    const whole = new Set(done.map(({ provider }) => provider)).size === totals.size;
    const asks = plan.paid && forecast.farAbove;
    if (asks || (whole && !shown)) controls.onForecast?.(forecast);
    shown ||= whole;
    if (!asks) return;
    approvedUsd = forecast.usd;
    if (await isApproved({ ...plan, usd: forecast.allPriced ? forecast.usd : null, forecast }, controls)) return;
    const message = `The forecast of ${dollars(forecast.usd)} was not approved. Lower max_tool_calls or set budget_usd, or run the same command to go on.`;
    session.stop(new Pending('budget', message));
  };
  const oneAtATime = pLimit(1);
  const check = async (own: Promise<unknown>[]): Promise<void> => {
    await Promise.allSettled(own);
    // The other providers get as long again, so that there is one forecast as a rule, and a slow one holds nobody up.
    const others = Promise.allSettled([...first.values()].flat());
    await Promise.race([others, sleep(performance.now() - start, null, { ref: false })]);
    await oneAtATime(weigh);
  };

  return {
    ...executor,
    async trial(key, query) {
      const own = memo(first, key.provider, () => []);
      if (own.length < FIRST_TRIALS) {
        const running = executor.trial(key, query).then((result) => {
          if (result.trial) done.push(result.trial);
          return result;
        });
        own.push(running);
        return running;
      }
      const checked = memo(checks, key.provider, () => check(own));
      if (plan.paid) await checked;
      return session.stopped.aborted ? { hold: holdOf(session.stopped.reason) } : executor.trial(key, query);
    },
  };
}
