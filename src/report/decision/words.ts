import { count, dollars, duration, listOf, points } from '../../core/words.js';
import type { Challenge } from './challenges.js';
import type { Picked } from './pick.js';
import type { Doubt, Ruling } from './rule.js';
import type { Next, Setting } from './types.js';

const marginOf = ({ applied }: Ruling): string => count(applied.margin_points, 'point');

/** Why the pick is the pick, as the end of a sentence. */
export function whyPicked({ pick, peers, by }: Picked, ruling: Ruling): string {
  const worth = ruling.applied.wrong_answer_usd;
  const others = listOf(peers.map(({ name }) => name));
  const group = worth
    ? `at ${dollars(worth)} for a wrong answer it loses least${others && `, level with ${others}`}`
    : `it is within ${marginOf(ruling)} of the best score, as ${peers.length > 1 ? 'are' : 'is'} ${others}`;
  const unpriced = [pick, ...peers].some(({ price }) => price === null)
    ? ' (a price is unknown, so cost could not decide)'
    : '';
  switch (by) {
    case 'merit':
      return worth ? group : `it scores best, by more than ${marginOf(ruling)}`;
    case 'price':
      return `${group}, and it costs least (${dollars(pick.price)} a task)`;
    case 'speed':
      return `${group}, and it is clearly faster (a wait of ${duration(pick.p50.value)} at the median and ${duration(pick.p95.value)} at p95)${unpriced}`;
    case 'score':
      return `${group}, and it has the higher score${unpriced}`;
    case 'ungraded':
      return 'it comes first when ungraded trials count as wrong';
    case 'chance':
      return 'it comes first when matches by chance are taken out';
    case 'order':
      return `${group}; nothing separates it from the next, and it is listed first${unpriced}`;
  }
}

export function settledWords(ruling: Ruling): string {
  const worth = ruling.applied.wrong_answer_usd;
  const claim = worth
    ? `saves more than ${dollars((worth * ruling.applied.margin_points) / 100)} a task, the worth of ${marginOf(ruling)}`
    : `is more than ${marginOf(ruling)} better`;
  return `This is settled: with 95% confidence, no rival ${claim}.`;
}

export function riskWords({ rival, most, bar }: Challenge, { applied }: Ruling): string {
  const { wrong_answer_usd: worth, tasks_per_month: tasks } = applied;
  const lead = Math.min(1, most);
  if (!worth) {
    const cheaper = bar === 0 && applied.margin_points > 0 ? 'costs less and ' : '';
    return `${rival.name} ${cheaper}may yet be up to ${points(lead)} points better.`;
  }
  const monthly = tasks === undefined ? '' : `, or ${dollars(lead * worth * tasks)} a month`;
  return `${rival.name} may yet save up to ${dollars(lead * worth)} a task${monthly}.`;
}

export function doubtWords(doubt: Doubt, { runId }: Setting): string {
  switch (doubt.kind) {
    case 'corrected':
      return `On the scores that people's labels correct, ${doubt.instead} would be the pick. Label more with "searchproof review ${runId}".`;
    case 'ungraded':
      return `If the unchecked or ungraded trials of ${doubt.provider} are all ${doubt.as}, ${doubt.instead} is the pick. Grade them with "searchproof rescore ${runId}" or "searchproof review ${runId}".`;
    case 'flattered':
      return doubt.by === 'chance'
        ? `The hits of ${doubt.instead} often hold other queries' answers, so its lead may be chance. Set models.judge, and run "searchproof rescore ${runId}".`
        : `The lead of ${doubt.instead} rests on leaving out its ungraded trials. Grade them with "searchproof rescore ${runId}" or "searchproof review ${runId}".`;
    case 'unpriced':
      return `The price of ${doubt.instead} is unknown, so wrong_answer_usd could not be used. Give the price, and run "searchproof rescore ${runId}".`;
  }
}

export function purchaseWords({ queries, providers, usd }: Next): string {
  const cost = usd === null ? 'at an unknown cost' : usd === 0 ? 'at no cost' : `for about ${dollars(usd)}`;
  return `${count(queries, 'more query', 'more queries')} on ${listOf(providers)}, ${cost},`;
}
