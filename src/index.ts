import './protocols/features.js';
import { findDecision, findStore } from './config/config.js';
import { type Decision, requireCurrent } from './config/decision.js';
import type { Place } from './config/source.js';
import { InputError } from './core/errors.js';
import { suggest } from './core/suggest.js';
import type { Controls } from './engine/controls.js';
import type { Comparison } from './features/history/gate/compare.js';
import { loadNamed, reportOn } from './protocols/composed.js';
import { type TrialRow, trialRows } from './report/rows.js';
import type { Report } from './report/types.js';
import { type DiffOptions, diff as diffRuns } from './run/diff.js';
import type { TuneOptions } from './run/options.js';
import { type RescoreOptions, rescore as rescoreRun } from './run/rescore.js';
import { type RunOptions, type RunResult, run as startRun } from './run/run.js';
import { withStore } from './store/store.js';

export type { Agent, AgentAnswer } from './features/agent/module.js';
export { defineProvider, type ProviderDefinition } from './providers/define-provider.js';
export type { Comparison, DiffOptions, Report, RescoreOptions, RunOptions, RunResult, TrialRow, TuneOptions };
export { InputError };

interface Stored extends Place {
  /** A run's id, or `RUN@N` for one of its scorings. By default, the latest. */
  run?: string;
}

const PLACE: (keyof Place)[] = ['config', 'settings', 'store'];
const CONTROLS: (keyof Controls)[] = ['approve', 'onProgress', 'onForecast', 'onWarning', 'signal'];

/** A misspelt option would otherwise be passed over, and a `limit` or `dryRun` that is passed over costs money. */
function known<Options extends Place>(options: Options, names: (keyof Options & string)[]): Options {
  const all: string[] = [...PLACE, ...CONTROLS, ...names];
  const unknown = Object.keys(options).find((name) => !all.includes(name));
  if (unknown !== undefined) throw new InputError(`There is no option "${unknown}". ${suggest(unknown, all)}`);
  return options;
}

/** Asks every provider the same queries, judges the results and gives the report. */
export async function run(options: RunOptions = {}): Promise<RunResult> {
  const choices = ['queries', 'map', 'limit', 'where', 'only', 'decision'] as const;
  return startRun(known(options, [...choices, 'new', 'continue', 'retryErrors', 'resubmit', 'dryRun']));
}

/** Races the setups that `try` makes, confirms the winner on other queries, and gives the report with its `tuning`. */
export async function tune(options: TuneOptions = {}): Promise<RunResult> {
  const choices = ['queries', 'map', 'limit', 'where', 'only', 'decision'] as const;
  return startRun({ ...known(options, [...choices, 'new', 'retryErrors', 'resubmit', 'dryRun']), tune: true });
}

/** Parses, answers and judges a run again from its stored replies. It never calls a provider. */
export async function rescore(options: RescoreOptions = {}): Promise<RunResult> {
  return rescoreRun(known(options, ['run', 'queries', 'map']));
}

/** The JSON report of a stored run. `decision` goes over the settings of that name. */
export async function report(options: Stored & { decision?: Partial<Decision> } = {}): Promise<Report> {
  const decision = await findDecision(known(options, ['run', 'decision']), options.decision);
  return withStore(await findStore(options), { create: false }, async (store) => {
    const data = await loadNamed(store, options.run);
    requireCurrent(decision, data.providers);
    return reportOn(data, [], decision);
  });
}

/** The trials of a stored run, as `export` writes them. */
export async function trials(options: Stored = {}): Promise<TrialRow[]> {
  return withStore(await findStore(known(options, ['run'])), { create: false }, async (store) => {
    const rows: TrialRow[] = [];
    for await (const row of trialRows(await loadNamed(store, options.run))) rows.push(row);
    return rows;
  });
}

/** How a run differs from an earlier one, and whether it passes the gate. */
export async function diff(options: DiffOptions = {}): Promise<Comparison> {
  return diffRuns(known(options, ['base', 'run', 'gate', 'accept']));
}
