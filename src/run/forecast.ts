import { groupBy } from '../core/collections.js';
import { Pending } from '../core/errors.js';
import type { TrialSummary } from '../core/trial.js';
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

function forecastOf(
  plan: Plan,
  totals: Map<string, number>,
  done: TrialSummary[],
  seconds: (left: Map<string, number>) => number,
): Forecast {
  const byProvider = groupBy(done, ({ provider }) => provider);
  const measured = [...totals].map(([name, total]) => {
    const own = byProvider.get(name) ?? done;
    return (total * sum(own.map(knownUsd))) / own.length;
  });
  const planned = (calls: Plan['calls']): number => sum(calls.map(({ usd }) => usd ?? 0));
  const left = new Map([...totals].map(([name, total]) => [name, total - (byProvider.get(name)?.length ?? 0)]));
  const usd = sum(measured) + planned(plan.calls.filter(({ purpose }) => !MEASURED.includes(purpose)));
  const estimatedUsd = planned(plan.calls);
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
 * money the other trials wait for that, and for a second approval if the forecast is far above the estimate.
 */
export function withForecast(
  executor: Executor,
  session: Session,
  stages: Stage[],
  { plan, work }: { plan: Plan; work: QueryWork[] },
  controls: Controls,
): Executor {
  const secondsLeft = stages.find((stage) => stage.secondsLeft)?.secondsLeft;
  const keys = groupBy(
    work.flatMap(({ planned }) => planned),
    ({ provider }) => provider,
  );
  const totals = new Map([...keys].map(([name, { length }]) => [name, length]));
  if (!secondsLeft || !session.live || Math.max(0, ...totals.values()) <= FIRST_TRIALS) return executor;

  const started = new Map<string, number>();
  const first: ReturnType<Executor['trial']>[] = [];
  let checking: Promise<void> | undefined;
  const check = async (): Promise<void> => {
    // More of the first trials can start while these are awaited.
    const done: TrialSummary[] = [];
    for (const running of first) done.push(...[(await running.catch(() => undefined))?.trial ?? []].flat());
    if (done.length === 0 || session.stopped.aborted) return;
    const forecast = forecastOf(plan, totals, done, (left) => secondsLeft(session, done, left));
    controls.onForecast?.(forecast);
    if (!plan.paid || !forecast.farAbove) return;
    if (await isApproved({ ...plan, usd: forecast.allPriced ? forecast.usd : null, forecast }, controls)) return;
    const message = `The forecast of ${dollars(forecast.usd)} was not approved. Lower max_tool_calls or set budget_usd, or run the same command to go on.`;
    session.stop(new Pending('budget', message));
  };

  return {
    ...executor,
    async trial(key, query) {
      const number = (started.get(key.provider) ?? 0) + 1;
      started.set(key.provider, number);
      if (number <= FIRST_TRIALS) {
        const running = executor.trial(key, query);
        first.push(running);
        return running;
      }
      checking ??= check();
      if (plan.paid) await checking;
      return session.stopped.aborted ? { hold: holdOf(session.stopped.reason) } : executor.trial(key, query);
    },
  };
}
