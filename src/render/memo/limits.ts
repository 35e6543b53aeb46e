import { groupBy } from '../../core/collections.js';
import { isObject } from '../../core/json.js';
import { listOf } from '../../core/words.js';
import { PROVIDER_KINDS } from '../../providers/kinds.js';
import type { RunData } from '../../report/data.js';
import type { ProviderReport, Report } from '../../report/types.js';
import { bearingOnPick } from '../brief/brief.js';
import type { Cast } from './cast.js';

// The memo's sentences on what the evidence does not cover. Each function gives its paragraphs, the weightiest first.

/** The memo says these in its own place. */
const TOLD_ELSEWHERE = ['judge_unchecked', 'no_unanswerable', 'detectable_gap'];

export function warningWords({ warnings }: Report): string[] {
  return bearingOnPick(warnings)
    .filter(({ code }) => !TOLD_ELSEWHERE.includes(code))
    .map(({ message }) => message);
}

export function untestedWords(report: Report, data: RunData | undefined): string[] {
  const { run, method, trust = [], regions, decision, unanswerable } = report;
  const line = (topic: string) => trust.find((it) => it.topic === topic);
  const [judge, origin] = [line('judge'), line('origin')];
  const untried = [
    data?.registry.protocols[run.protocol].answeredBy === 'nobody' && 'answers written from these results',
    line('another_day')?.status === 'unknown' && 'other days',
    regions.length === 0 && 'other regions',
    !unanswerable && 'questions that have no answer',
    'your full load',
    'uptime',
  ];
  const paragraphs = [
    `The run left out ${listOf(untried.flatMap((it) => it || []))}.`,
    judge && judge.status !== 'good' && judge.message,
    origin &&
      origin.status !== 'good' &&
      `Nothing shows that the queries in ${method.query_set.source} stand for your real traffic.`,
    decision.current === undefined && 'No provider was named as the one you use today, so no change is worked out.',
  ];
  return paragraphs.flatMap((it) => it || []);
}

const knownTerms = ({ use }: ProviderReport): string | undefined =>
  PROVIDER_KINDS.find((kind) => kind.use === use)?.facts?.terms;

function notesOn(provider: ProviderReport): string {
  const { notes = '' } = provider.configuration;
  const own = isObject(notes)
    ? Object.entries(notes)
        .map(([name, note]) => `${name}: ${note}`)
        .join('; ')
    : String(notes);
  return [knownTerms(provider), own.trim().replace(/[^.!?]$/, '$&.')].filter(Boolean).join(' ');
}

/** What we know of the vendors' terms, and the user's own notes. Providers with the same notes share a paragraph. */
export function termsWords({ pick, providers }: Cast, { warnings }: Report): { names: string; notes: string }[] {
  const noted = [...groupBy(providers, notesOn)].flatMap(([notes, own]) => {
    if (notes) return { names: listOf(own.map(({ name }) => name)), notes };
    return pick && own.includes(pick)
      ? { names: pick.name, notes: 'No notes were given. Read its terms before you sign.' }
      : [];
  });
  const raised = warnings
    .filter(
      ({ code, message }) => code === 'terms' && !providers.some((it) => message.startsWith(knownTerms(it) ?? '\0')),
    )
    .map(({ message }) => ({ names: '', notes: message }));
  return noted.toSpliced(1, 0, ...raised);
}

export function termsCaution({ providers }: Cast, { warnings }: Report): string {
  const ours = providers.some(knownTerms) || warnings.some(({ code }) => code === 'terms');
  return ours ? "Our notes on vendors' terms are second-hand readings, not legal advice." : '';
}
