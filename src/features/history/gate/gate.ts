import { InputError } from '../../../core/errors.js';
import { suggest } from '../../../core/suggest.js';
import type { RunData } from '../../../report/data.js';
import { diffData } from '../diff/diff.js';
import { isAccepted } from './accept.js';
import type { Finding, Reference } from './findings.js';
import { type Limits, watched } from './limits.js';
import { judge, pastOf, referencesAmong } from './past.js';

/** Whether a run is as good as those before it. */
export interface Gate {
  outcome: 'passed' | Finding['outcome'];
  /** One line, which names the outcome and the first provider and cause. */
  message: string;
  findings: Finding[];
}

const LEADS = { passed: 'Passed', regressed: 'Regression', could_not_tell: 'Could not tell' };

function whyPassed(next: RunData, references: Reference[], limits: Limits): string {
  if (watched(next, limits).every((name) => isAccepted(next.events, name))) return 'This run is the accepted level.';
  const [base] = references.map(({ data }) => data).sort((a, b) => b.run.createdAt.localeCompare(a.run.createdAt));
  if (base?.scoring.series === next.scoring.series) return `No regression against ${base.run.id}.`;
  if (base && diffData(base, next).providers.some(({ score }) => score))
    return `No regression against ${base.run.id}, on what the two runs have in common.`;
  return 'This is the first fully measured run of its series, so there is no earlier score to compare with.';
}

/** Judges a run against the one `named`, or else against those before it that passed. Gives the base too, if there is one. */
export async function gateOn(next: RunData, limits: Limits, named?: RunData): Promise<{ gate: Gate; base?: RunData }> {
  const { good, base } = named ? { good: [named], base: named } : await pastOf(next, limits);
  const known = [next, ...good].flatMap(({ scoring }) => scoring.providers.map(({ name }) => name));
  const unknown = limits.only?.find((name) => !known.includes(name));
  if (unknown !== undefined)
    throw new InputError(
      `The gate watches "${unknown}", but neither run has that provider. ${suggest(unknown, known)}`,
    );

  const references: Reference[] = named
    ? [{ data: named, role: 'named', providers: watched(next, limits) }]
    : referencesAmong(good, next, limits);
  const all = judge(next, base, references, limits);
  const findings = [
    ...all.filter((it) => it.outcome === 'regressed'),
    ...all.filter((it) => it.outcome !== 'regressed'),
  ];
  const { outcome = 'passed', message = whyPassed(next, references, limits) } = findings[0] ?? {};
  return { gate: { outcome, message: `${LEADS[outcome]}: ${message}`, findings }, base };
}

/** The gate's lines: its outcome, then each further finding. */
export function gateLines({ message, findings }: Gate): string[] {
  return [message, ...findings.slice(1).map((finding) => `${LEADS[finding.outcome]}: ${finding.message}`)];
}
