import * as z from 'zod';
import { groupBy } from '../core/collections.js';
import type { RunEvent, Warning } from '../core/run.js';
import { count, grouped, listOf } from '../core/words.js';
import { sum } from '../stats/describe.js';
import type { RunData } from './data.js';
import type { ProviderReport } from './types.js';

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
  const message = `${name} failed in ${failed} of ${count(made, 'trial')}, such as: ${example} If the fault is in your settings or network, mend it and run again with --retry-errors.`;
  return failed > made / 2 ? [{ code: 'mostly_failed', message }] : [];
}

function failing(providers: ProviderReport[]): Warning[] {
  return providers.flatMap(({ name, trials, failures }) => {
    const made = trials.answered + trials.empty + trials.error + trials.ungraded;
    return mostlyFailed(name, sum(failures.map((failure) => failure.trials)), made, failures[0]?.example);
  });
}

function retried(providers: ProviderReport[]): Warning[] {
  const counts = providers
    .filter(({ retried }) => retried > 0)
    .map(({ name, retried }) => `${count(retried, 'trial')} of ${name}`);
  const message = `Errors were retried with --retry-errors: ${listOf(counts)} failed at first and had a second chance, which the figures do not count against them.`;
  return counts.length > 0 ? [{ code: 'errors_retried', message }] : [];
}

function dropped({ trials }: RunData): Warning[] {
  const byProvider = groupBy(
    trials.filter(({ facts }) => facts.droppedHits),
    ({ provider }) => provider,
  );
  return [...byProvider].map(([name, own]) => ({
    code: 'malformed_hits',
    message: `${name} sent malformed results in ${count(own.length, 'trial')}. They were left out, and the others kept.`,
  }));
}

/** Whether this scoring judges by other criteria than those that stood when results were first seen, in this run or the one before it. */
async function criteriaEdited({ store, run, scoring }: RunData): Promise<Warning[]> {
  const [first] = await store.runs.scorings(run.id);
  const seen = [first?.setVersion, run.design.earlierSetVersion].find(
    (version) => version && version !== scoring.setVersion,
  );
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
    ...dropped(data),
    ...(await criteriaEdited(data)),
  ];
}
