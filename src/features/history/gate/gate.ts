import { groupBy } from '../../../core/collections.js';
import { InputError } from '../../../core/errors.js';
import type { Run } from '../../../core/run.js';
import { suggest } from '../../../core/suggest.js';
import { amended, type RunData, readRun } from '../../../report/data.js';
import { diffData } from '../diff/diff.js';
import { earlierRuns } from '../diff/earlier.js';
import { matchProviders } from '../differences.js';
import { type Finding, findingsOn, type Reference, untold } from './findings.js';
import { gapIn, missingGrades } from './gaps.js';
import type { Limits } from './limits.js';

/** Whether a run is as good as those before it. */
export interface Gate {
  outcome: 'passed' | Finding['outcome'];
  /** One line, which names the outcome and the first provider and cause. */
  message: string;
  findings: Finding[];
}

const ACCEPTED = 'accepted';
const LEADS = { passed: 'Passed', regressed: 'Regression', could_not_tell: 'Could not tell' };

const isAccepted = ({ events }: RunData): boolean => events.some(({ kind }) => kind === ACCEPTED);
const sharedWith = (earlier: RunData, next: RunData): string[] =>
  matchProviders(earlier, next).map(([, { name }]) => name);

function watched({ providers }: RunData, { only }: Limits): string[] {
  return providers.map(({ name }) => name).filter((name) => !only?.length || only.includes(name));
}

/** Holds each provider against the last good run that has it, and against the first. */
function referencesAmong(good: RunData[], next: RunData, names: string[]): Reference[] {
  const shared = new Map(good.map((data) => [data, sharedWith(data, next)]));
  const having = (name: string): RunData[] => good.filter((data) => shared.get(data)?.includes(name));
  const as = (role: Reference['role'], pick: (runs: RunData[]) => RunData | undefined): Reference[] =>
    [...groupBy(names, (name) => pick(having(name)))].flatMap(([data, providers]) =>
      data ? { data, role, providers } : [],
    );
  return [...as('base', (runs) => runs.at(-1)), ...as('level', (runs) => (runs.length > 1 ? runs[0] : undefined))];
}

/** The good runs once `data` is one of them. Only those stay that are some provider's level or base. */
function withGood(good: RunData[], data: RunData): RunData[] {
  const comparable = good.filter((earlier) => {
    if (earlier.scoring.series === data.scoring.series) return true;
    const { metric, queries } = diffData(earlier, data);
    return metric === data.scoring.headline && queries.shared >= data.queries.size / 2;
  });
  const all = [...comparable, data];
  const has = (name: string) => (run: RunData) => run.providers.some((provider) => provider.name === name);
  return all.filter(
    (run) =>
      run === data || run.providers.some(({ name }) => [all.find(has(name)), all.findLast(has(name))].includes(run)),
  );
}

/** The runs before this one that measured fully and passed, since the last that was accepted, oldest first. */
async function goodRunsBefore(next: RunData, limits: Limits): Promise<RunData[]> {
  const { registry, store } = next;
  const line: Run[] = [];
  for await (const run of earlierRuns(store, next.run)) {
    line.unshift(run);
    if ((await store.runs.countEvents(run.id, ACCEPTED)) > 0) break;
  }
  let good: RunData[] = [];
  for (const run of line) {
    const data = await amended(await readRun(registry, store, run));
    const names = watched(data, limits);
    if (isAccepted(data) || findingsOn(data, names, referencesAmong(good, data, names), limits).length === 0)
      good = withGood(good, data);
  }
  return good;
}

function whyPassed(next: RunData, base: RunData | undefined): string {
  if (isAccepted(next)) return 'This run is the accepted level.';
  if (base?.scoring.series === next.scoring.series) return `No regression against ${base.run.id}.`;
  if (base && diffData(base, next).providers.some(({ score }) => score))
    return `No regression against ${base.run.id}, on what the two runs have in common.`;
  return 'This is the first fully measured run of its series, so there is no earlier score to compare with.';
}

/** Judges a run against the one `named`, or else against those before it that passed. Gives the base too, if there is one. */
export async function gateOn(next: RunData, limits: Limits, named?: RunData): Promise<{ gate: Gate; base?: RunData }> {
  const good = named ? [named] : await goodRunsBefore(next, limits);
  const base = good.at(-1);
  const known = [next, ...good].flatMap(({ providers }) => providers.map(({ name }) => name));
  const unknown = limits.only?.find((name) => !known.includes(name));
  if (unknown !== undefined)
    throw new InputError(
      `The gate watches "${unknown}", but neither run has that provider. ${suggest(unknown, known)}`,
    );

  const names = watched(next, limits);
  const settled = !named && isAccepted(next);
  const references: Reference[] = named
    ? [{ data: named, role: 'named', providers: names }]
    : referencesAmong(settled ? [] : good, next, names);
  const followed = base ? matchProviders(base, next).map(([{ name }]) => name) : [];
  const wanted =
    limits.only ??
    (base && !settled && (named || base.scoring.series === next.scoring.series) ? watched(base, limits) : []);
  const absent = wanted
    .filter((name) => !followed.includes(name) && !names.includes(name))
    .map((name) =>
      untold(name, 'it is not in the new run. If that is meant, leave it out with --only, or use --accept.'),
    );
  const all = [...findingsOn(next, names, references, limits), ...absent];
  const findings = [
    ...all.filter((it) => it.outcome === 'regressed'),
    ...all.filter((it) => it.outcome !== 'regressed'),
  ];
  const { outcome = 'passed', message = whyPassed(next, base) } = findings[0] ?? {};
  return { gate: { outcome, message: `${LEADS[outcome]}: ${message}`, findings }, base };
}

/** The gate's lines: its outcome, then each further finding. */
export function gateLines({ message, findings }: Gate): string[] {
  return [message, ...findings.slice(1).map((finding) => `${LEADS[finding.outcome]}: ${finding.message}`)];
}

/** Makes a run the level that later ones are held to. @throws InputError if it did not measure fully. */
export async function accept(data: RunData, limits: Limits): Promise<RunData> {
  const missing = missingGrades(data);
  for (const name of watched(data, limits)) {
    const gap = gapIn(data, name, missing);
    if (gap) throw new InputError(`Run ${data.run.id} cannot be the accepted level, since ${name} has ${gap}`);
  }
  const event = { runId: data.run.id, scoringId: null, kind: ACCEPTED, data: {}, at: Date.now() };
  await data.store.runs.addEvent(event);
  return { ...data, events: [...data.events, event] };
}
