import { count, shorten } from '../../core/words.js';
import { meaningOf } from '../../report/catalog.js';
import type { RunData } from '../../report/data.js';
import type { ProviderReport, Report } from '../../report/types.js';
import { clipped, withScore } from '../brief/brief.js';
import { abridger } from '../names.js';
import { provisionalWords } from '../sections/verdict.js';
import { ranked, reasonOf } from '../standing.js';
import { type Cast, castOf } from './cast.js';
import { bandWords, costWords, leftOutWords, sureWords, todayWords } from './decision.js';
import { type Example, examplesOf } from './examples.js';
import { termsCaution, termsWords, untestedWords, warningWords } from './limits.js';

export interface Topic {
  id: string;
  title: string;
  paragraphs: string[];
}

/** All that a memo says, cut to some level of detail. */
export interface Memo {
  title: string;
  why: string;
  /** The chart's rows, by band and then best first. */
  rows: (ProviderReport & { label: string })[];
  caption: string;
  /** Those before the examples, and those after. */
  before: Topic[];
  after: Topic[];
  /** The names of the pick and its rival. */
  sides: string[];
  examples: Example[];
  footer: string;
}

export const MOST_DETAIL = 10;

function titleOf({ verdict, pick, providers }: Cast, { run, verdicts }: Report): string {
  if (!verdict || !pick) return 'No provider can be recommended yet';
  const band = verdicts.length > 1 ? ` for ${shorten(verdict.band, 30)}` : '';
  if (!providers.some((it) => it !== pick && it.band === pick.band && !it.baseline))
    return `Only ${pick.name} was tested${band}`;
  if (verdict.status === 'open' || !run.complete) return `${pick.name} is the pick so far${band}`;
  const { change } = verdict;
  return `${change ? (change.action === 'stay' ? 'Stay with' : 'Switch to') : 'Choose'} ${pick.name}${band}`;
}

/** Gathers the evidence once, and gives the memo at any level of detail from 1 to `MOST_DETAIL`. */
export async function memoOn(report: Report, data?: RunData): Promise<(detail: number) => Memo> {
  const cast = castOf(report);
  const { verdict, pick, rival, providers } = cast;
  const { run } = report;
  const brief = abridger(providers.map(({ name }) => name));
  const examples = data && pick && rival ? await examplesOf(data, pick.name, rival.name) : [];
  const bands = [verdict, ...cast.otherVerdicts].map((it) => it?.band);
  const place = ({ band }: ProviderReport): number => (bands.includes(band) ? bands.indexOf(band) : bands.length);

  return (detail) => {
    const length = 60 + 22 * detail;
    const cut = (text: string, weight: number): string => shorten(text, weight * length);
    // Our own words lose whole sentences, where they can.
    const said = (text: string, weight: number): string => clipped(withScore(brief(text)), weight * length);
    const main = (paragraphs: string[]): string[] =>
      paragraphs.length > 0 ? [paragraphs.map((text) => said(text, 3)).join(' ')] : [];
    const some = (items: string[], most = Math.ceil(detail / 2)): string[] => {
      const more = items.length > most ? ` (${items.length - most} more in the full report.)` : '';
      return items.slice(0, most).map((item, at) => (at === most - 1 ? item + more : item));
    };
    const listed = (items: string[], most?: number): string[] =>
      some(
        items.map((text) => said(text, 1.5)),
        most,
      );
    const terms = termsWords(cast, report).map(
      ({ names, notes }, at) => `${names && `${brief(names)}: `}${cut(notes, at === 0 ? 2 : 1)}`,
    );
    const topics = (...all: [id: string, title: string, paragraphs: string[]][]): Topic[] =>
      all.flatMap(([id, title, paragraphs]) => (paragraphs.length > 0 ? { id, title, paragraphs } : []));
    const shown = providers.slice(0, detail + 2);
    const hidden = providers.length - shown.length;
    return {
      title: titleOf(cast, report),
      why: `${provisionalWords(run)}${verdict ? said(reasonOf(verdict).why, 4) : ''}`,
      rows: ranked(report)
        .filter((it) => shown.includes(it))
        .sort((a, b) => place(a) - place(b))
        .map((row) => ({ ...row, label: brief(row.name) })),
      caption: `${meaningOf(run.headline, 'The score')}Each line is where the true score probably lies (95%).${verdict?.corrected ? " These scores are the judge's, before people's corrections." : ''}${hidden > 0 ? ` The full report has ${count(hidden, 'more provider')}.` : ''}`,
      before: topics(
        ['cost', report.decision.tasks_per_month ? 'Monthly cost' : 'Cost', main(costWords(cast, report))],
        ['change', 'What changes from today', main(todayWords(cast, report))],
        ['sure', 'How sure this is', main(sureWords(cast, report))],
        ['out', 'Ruled out', main(listed(leftOutWords(cast), Math.ceil(detail / 3)))],
        ['bands', 'Other bands', listed(bandWords(cast, report), detail + 1)],
        ['warnings', 'Warnings', listed(warningWords(report))],
      ),
      sides: [pick, rival].map((it) => brief(it?.name ?? '')),
      examples: examples.map(({ query, sides }) => ({
        query: cut(query, 0.55),
        sides: sides.map((side) => ({ ...side, gave: cut(side.gave, 0.45) })),
      })),
      after: topics(
        ['untested', 'What was not tested', main(untestedWords(report, data))],
        ['terms', 'Terms and compliance', some(terms, 1 + Math.ceil(detail / 2))],
      ),
      footer: `Made from the run's figures by fixed rules; no model wrote it. ${termsCaution(cast, report)} The full report is that of run ${run.id}.`,
    };
  };
}
