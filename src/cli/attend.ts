import { createInterface } from 'node:readline/promises';
import { InputError } from '../core/errors.js';
import { count, dollars, grouped } from '../core/words.js';
import type { Controls } from '../engine/controls.js';
import type { Forecast, Plan } from '../engine/plan.js';
import type { RunResult } from '../run/run.js';
import { sum } from '../stats/describe.js';
import { tuneEngine } from './engine.js';
import { EXIT } from './exit.js';
import { say, show, showJson } from './output.js';
import { type TerminalOptions, terminalReport } from './print-report.js';
import { clock, ProgressView } from './progress.js';

export interface AttendFlags {
  yes?: boolean;
  json?: boolean;
  dryRun?: boolean;
}

/** Codes that inform rather than warn. They are not said again when a run goes on, as its set is then settled. */
const NOTES = new Set(['race', 'mapping', 'reading', 'detectable_gap', 'tuning', 'no_unanswerable', 'thin_types']);

function heading({ continues, protocol, queries, trials }: Plan): string {
  const size = count(queries, 'query', 'queries');
  if (!continues && trials === 0) return `Plan: ${size}.`;
  const lead = continues ? `Going on with run ${continues}` : 'Plan';
  return `${lead}: ${protocol} protocol, ${size}, ${count(trials, 'trial')} to do.`;
}

const range = (likely: string, most: string): string => (likely === most ? likely : `${likely} to ${most}`);

function showCalls({ calls, usd, most, budgetUsd, spentUsd }: Plan, stream: NodeJS.WriteStream): void {
  const rows = [...new Set(calls.map(({ purpose }) => purpose))]
    .flatMap((purpose) => calls.filter((planned) => planned.purpose === purpose))
    .map(({ target, purpose, calls, usd, most = { calls, usd } }) => [
      target,
      purpose,
      range(grouped(Math.ceil(calls)), grouped(Math.ceil(most.calls))),
      range(dollars(usd), dollars(most.usd)),
    ]);
  show({ kind: 'table', columns: ['Calls to', 'For', 'Calls', 'Estimated cost'], rows }, stream);
  const known = sum(calls.map(({ usd }) => usd ?? 0));
  const priced = range(dollars(known), dollars(sum(calls.map((planned) => (planned.most ?? planned).usd ?? 0))));
  const total = usd !== null ? priced : known > 0 ? `${priced} plus the calls of unknown price` : dollars(usd);
  const top = most ? ' The top of each range is for tasks that use all their tool calls.' : '';
  const spent = spentUsd ? `, of which this run has spent ${dollars(spentUsd)}` : '';
  const budget = budgetUsd === null ? '' : ` Budget: ${dollars(budgetUsd)}${spent}.`;
  show({ kind: 'text', text: `Estimated cost: ${total}.${top}${budget}` }, stream);
}

function describeForecast({ trials, usd, allPriced, secondsLeft, estimatedUsd, farAbove }: Forecast): string {
  const cost = allPriced
    ? dollars(usd)
    : usd > 0
      ? `${dollars(usd)} plus the calls of unknown price`
      : 'an unknown cost';
  const gap = farAbove ? ` That is far above the estimate of ${dollars(estimatedUsd)}.` : '';
  return `Forecast from the first ${count(trials, 'task')}: ${cost} in all, and about ${clock(secondsLeft * 1000)} more.${gap}`;
}

/** Notes, warnings, then the calls: so the cost stands right above the question whether to pay it. */
export function showPlan(plan: Plan, stream: NodeJS.WriteStream): void {
  const notes = plan.continues ? [] : plan.warnings.filter(({ code }) => NOTES.has(code));
  const warnings = plan.warnings.filter(({ code }) => !NOTES.has(code));
  for (const { message } of notes) say(`Note: ${message}`);
  for (const { message } of warnings) say(`Warning: ${message}`);
  if (notes.length + warnings.length > 0) say('');
  if (plan.queries > 0) show({ kind: 'text', text: heading(plan) }, stream);
  if (plan.calls.length > 0) showCalls(plan, stream);
}

/** Asks a yes-or-no question on the terminal. Anything but yes is no. */
export async function confirm(question: string): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const closed = new Promise<string>((resolve) => terminal.once('close', () => resolve('')));
  try {
    return /^y(es)?$/i.test(
      (await Promise.race([terminal.question(`${question} [y/N] `).catch(() => ''), closed])).trim(),
    );
  } finally {
    terminal.close();
  }
}

async function approve(plan: Plan, { yes, json, dryRun }: AttendFlags): Promise<boolean> {
  tuneEngine(plan);
  showPlan(plan, dryRun && !json ? process.stdout : process.stderr);
  if (dryRun) return false;
  if (yes || !plan.paid) return true;
  if (!process.stdin.isTTY)
    throw new InputError('These calls may cost money, and there is no terminal to ask on. Add --yes to go ahead.');
  const agreed = await confirm('Go ahead?');
  if (!agreed) say('Nothing was spent.');
  return agreed;
}

/** Runs a command that makes calls: shows its plan, asks before paying, draws progress and handles Ctrl-C. */
export async function attend<T>(flags: AttendFlags, work: (controls: Required<Controls>) => Promise<T>): Promise<T> {
  const view = new ProgressView();
  const interruption = new AbortController();
  const interrupt = (): void => {
    if (interruption.signal.aborted) process.exit(EXIT.interrupted);
    process.exitCode = EXIT.interrupted;
    interruption.abort();
  };
  process.on('SIGINT', interrupt).on('SIGTERM', interrupt);
  try {
    return await work({
      approve: (plan) => (plan.forecast ? flags.yes || view.paused(() => confirm('Go on?')) : approve(plan, flags)),
      onForecast: (forecast) => view.note(describeForecast(forecast)),
      onProgress: (progress) => view.update(progress),
      onWarning: ({ message }) => view.note(`Warning: ${message}`),
      signal: interruption.signal,
    });
  } finally {
    view.close();
    process.off('SIGINT', interrupt).off('SIGTERM', interrupt);
  }
}

/** Attends a run or a rescore, prints its report and sets the exit code. */
export async function attendRun(
  flags: AttendFlags & TerminalOptions,
  work: (controls: Required<Controls>) => Promise<RunResult>,
): Promise<void> {
  const { plan, report } = await attend(flags, work);
  if (!report) {
    const { budgetUsd, spentUsd = 0, ...rest } = plan;
    if (flags.json) showJson({ ...rest, budget_usd: budgetUsd, spent_usd: spentUsd });
    return;
  }
  if (flags.json) showJson(report);
  else process.stdout.write(terminalReport(report, flags));
  if (!report.run.complete) process.exitCode ??= EXIT.pending;
}
