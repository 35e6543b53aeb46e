import * as z from 'zod';
import { groupBy } from '../core/collections.js';
import { digest } from '../core/json.js';
import type { RunEvent, Warning } from '../core/run.js';
import { perProvider } from '../core/trial.js';
import { count, duration, grouped, listOf, percent } from '../core/words.js';
import type { RunData } from './data.js';
import { failedBy, madeBy } from './metrics.js';
import type { ProviderReport } from './types.js';

/** Retries for more than this share of the queries reach into the p95 wait. */
const OFTEN_RETRIED = 0.05;

const warning = z.object({ code: z.string(), message: z.string() });
const stop = z.object({ holds: z.array(z.object({ reason: z.string(), message: z.string() })) });

/** What holds work back, as the last process to work on the scoring noted it. */
export function holdsIn(events: RunEvent[]): Warning[] {
  const holds = stop.safeParse(events.findLast(({ kind }) => kind === 'stopped')?.data).data?.holds ?? [];
  return holds.map(({ reason, message }) => ({ code: reason, message }));
}

function pending({ trials, events }: RunData): Warning[] {
  const left = trials.filter(({ state }) => state === 'pending').length;
  if (left === 0) return [];
  const holds = holdsIn(events);
  const message = `${count(left, 'trial')} of ${grouped(trials.length)} ${left === 1 ? 'is' : 'are'} pending and left out, so this report is provisional.`;
  return [
    { code: 'pending', message: holds.length > 0 ? message : `${message} Run the same command to go on.` },
    ...holds,
  ];
}

function ungraded({ trials }: RunData): Warning[] {
  const byReason = groupBy(
    trials.filter(({ state }) => state === 'ungraded'),
    ({ facts }) => facts.ungraded ?? '',
  );
  return [...byReason].slice(0, 5).map(([reason, own]) => ({
    code: 'ungraded',
    message: `${count(own.length, 'trial')} on ${count(new Set(own.map(({ queryId }) => queryId)).size, 'query', 'queries')} ${own.length === 1 ? 'is' : 'are'} ungraded and left out. ${reason}`,
  }));
}

/** A provider whose calls mostly failed is more likely set up wrongly than bad at search. */
export function mostlyFailed(name: string, failed: number, made: number, example = ''): Warning[] {
  const message = `${name} failed in ${failed} of ${count(made, 'trial')}, such as: ${example.replace(/[^.!?]$/, '$&.')} If the fault is in your settings or network, mend it and run again with --retry-errors.`;
  return failed > made / 2 ? [{ code: 'mostly_failed', message }] : [];
}

/** From this share on, errors weigh more than most gaps between providers. */
const MANY_ERRORS = 0.05;

function failing(providers: ProviderReport[]): Warning[] {
  return providers.flatMap((provider) => {
    const { name, failures } = provider;
    const [made, failed, example = ''] = [madeBy(provider), failedBy(provider), failures[0]?.example];
    if (failed > made / 2 || failed < Math.max(2, MANY_ERRORS * made)) return mostlyFailed(name, failed, made, example);
    const message = `${name} failed in ${failed} of ${count(made, 'trial')} (${percent(failed / made)}), which lowers its score, and its latency leaves them out. One said: ${example} If the fault is yours, mend it and run again with --retry-errors.`;
    return { code: 'many_errors', message };
  });
}

function retried(providers: ProviderReport[]): Warning[] {
  const counts = providers
    .filter(({ retried }) => retried > 0)
    .map(({ name, retried }) => `${count(retried, 'trial')} of ${name}`);
  const message = `Errors were retried with --retry-errors: ${listOf(counts)} failed at first and had a second chance, which the figures do not count against them.`;
  return counts.length > 0 ? [{ code: 'errors_retried', message }] : [];
}

function attemptedAgain(providers: ProviderReport[]): Warning[] {
  return providers.flatMap(({ name, retried_calls: calls, metrics }) => {
    const message = `${count(calls, 'call')} to ${name} timed out or failed and had to be sent again. Its p95 wait, which counts every attempt, is ${duration(metrics.wait_p95_ms?.value ?? null)}.`;
    return calls > OFTEN_RETRIED * (metrics.wait_p95_ms?.n ?? 0) ? [{ code: 'calls_retried', message }] : [];
  });
}

function extended({ run: { design }, scoring }: RunData): Warning[] {
  const { extensions = [], queryIds } = design;
  return extensions
    .filter(({ at }) => at <= scoring.createdAt)
    .map(({ at, after }, index) => {
      const added = (extensions[index + 1]?.after ?? queryIds.length) - after;
      const spared = scoring.stops
        .filter(({ through, until }) => through <= after && !until)
        .map(({ provider }) => provider);
      const rest =
        spared.length > 0 ? ` They were not put to ${listOf(spared)}, whose figures rest on fewer queries.` : '';
      return {
        code: 'extended',
        message: `On ${at.slice(0, 10)} the run grew by ${count(added, 'query', 'queries')}.${rest}`,
      };
    });
}

function retired({ scoring: { retired = {} } }: RunData): Warning[] {
  const why = { deleted: 'deleted', reworded: 'reworded', tuning: 'marked tuning', expired: 'expired' };
  const parts = [...groupBy(Object.values(retired), (reason) => reason)].map(
    ([reason, { length }]) => `${grouped(length)} ${why[reason]}`,
  );
  const message = `${count(Object.keys(retired).length, 'query', 'queries')} left the scores after results were seen: ${listOf(parts)}. Rows dropped with hindsight can favour a provider.`;
  return parts.length > 0 ? [{ code: 'queries_retired', message }] : [];
}

async function laterScoring({ store, run, scoring }: RunData): Promise<Warning[]> {
  const { number, complete } = await store.runs.latestScoring(run.id);
  const message = `This is scoring ${scoring.number} of the run. Scoring ${number} is ${complete ? 'newer' : 'newer, but unfinished'}; "searchproof report ${run.id}@${number}" shows it.`;
  return number > scoring.number ? [{ code: 'later_scoring', message }] : [];
}

function dropped({ trials }: RunData): Warning[] {
  const byProvider = perProvider(trials.filter(({ facts }) => facts.droppedHits));
  return [...byProvider].map(([name, own]) => ({
    code: 'malformed_hits',
    message: `${name} sent malformed results in ${count(own.length, 'trial')}. They were left out, and the others kept.`,
  }));
}

/** Whether this scoring judges by other criteria than those that stood when results were first seen, in this run or the one before it. */
async function criteriaEdited({ store, run, scoring, queries }: RunData): Promise<Warning[]> {
  const [first] = await store.runs.scorings(run.id);
  // Rows that were added to extend the run are no edit.
  const before = first && run.design.extensions ? await store.sets.get(first.setVersion) : undefined;
  const onlyGrew = before?.queries.every((row) => digest(queries.get(row.id) ?? row) === digest(row));
  const now = onlyGrew ? before?.version : scoring.setVersion;
  const seen = [first?.setVersion, run.design.earlierSetVersion].find((version) => version && version !== now);
  const message = `The query set was edited after results were seen (version ${seen}, now ${scoring.setVersion}). Criteria changed with hindsight can favour a provider.`;
  return seen ? [{ code: 'criteria_edited', message }] : [];
}

/** What a reader must know before trusting the figures. */
export async function warningsOf(data: RunData, providers: ProviderReport[]): Promise<Warning[]> {
  const raised = data.events
    .filter(({ kind }) => kind === 'warning')
    .flatMap((event) => warning.safeParse(event.data).data ?? []);
  const distinct = new Map(raised.map((it) => [it.message, it])).values();
  return [
    ...failing(providers),
    ...distinct,
    ...pending(data),
    ...ungraded(data),
    ...retried(providers),
    ...attemptedAgain(providers),
    ...extended(data),
    ...retired(data),
    ...(await laterScoring(data)),
    ...dropped(data),
    ...(await criteriaEdited(data)),
  ];
}
