import type { TrialSummary } from '../../../core/trial.js';
import type { Tally } from '../../../report/tally.js';
import { candidatesOf } from './candidates.js';
import { casesByBand } from './cases.js';
import type { Policy } from './policies.js';

/** Names a policy for its tally; with `alone`, the provider that it is held against. */
export function policyKey({ band, kind, left_out }: Policy, alone?: string): string {
  const choice = alone === undefined ? ['kind', kind] : ['alone', alone];
  return new URLSearchParams([['band', band], choice, ...left_out.map((name) => ['without', name])]).toString();
}

/** The trials that a policy would have made. */
export const policyTrials: Tally = {
  name: 'policy',
  title: 'Trials of the policy',
  unit: 'query',
  count(data, key) {
    const asked = new URLSearchParams(key);
    const field = casesByBand(data, asked.getAll('without')).find(({ band }) => band === asked.get('band'));
    if (!field) return () => false;
    const alone = field.providers.findIndex(({ name }) => name === asked.get('alone'));
    const tries =
      alone >= 0
        ? field.cases.map(({ tries }) => tries[alone] ?? [])
        : candidatesOf(field).find(({ rule }) => rule.kind === asked.get('kind'))?.tries;
    const made = new Set<TrialSummary | undefined>(tries?.flat().flatMap(({ trial, before }) => [trial, before]));
    return (trial) => made.has(trial);
  },
};
