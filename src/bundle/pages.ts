import { sectionsOf } from '../protocols/composed.js';
import { sectionsToMarkdown } from '../render/markdown.js';
import { methodSection } from '../render/sections/method.js';
import type { Report } from '../report/types.js';
import { type Contents, isWithheld } from './contents.js';

export const WITHHELD_NOTICE =
  'This bundle withholds the text of queries, gold answers, cards, prompts, requests, replies, results, answers and reasons. So the report can be recomputed from the trials, but no trial from its evidence: scores, grades, latencies and costs are taken as stated.';

const HOW_TO_CHECK = [
  '"searchproof verify FOLDER" checks every file against manifest.json and works the figures out again, offline.',
  '"searchproof import FOLDER" adds the run to your own store.',
  'All providers got the same queries in one seeded, shuffled order. A failed call scores 0; a trial that is pending or could not be graded is left out, and counted. Intervals are 95%, and providers that the data cannot separate are called tied.',
];

const FILES: [string, string][] = [
  ['report.json, report.md', 'the report of this run alone'],
  ['run.json', "the run's design, and each scoring's providers and settings"],
  ['queries/', 'each version of the query set'],
  ['prompts/', "each scoring's prompts and guidelines"],
  ['exchanges.jsonl', 'every attempt at every call, as sent and as received'],
  ['unanswered.jsonl', 'calls that were in flight when a process died'],
  ['judgments.jsonl', 'the labels of models and people'],
  ['trials/', 'what each scoring made of each trial'],
  ['events.jsonl', 'warnings, stops, retries and pages that people found'],
];

/** The files that are written for people to read, by path. They all follow from the rest. */
export function pagesOf(contents: Contents, report: Report): Map<string, string> {
  const withheld = isWithheld(contents);
  const items = withheld ? [WITHHELD_NOTICE, ...HOW_TO_CHECK] : HOW_TO_CHECK;
  const method = sectionsToMarkdown(`How run ${report.run.id} was made`, [
    methodSection(report),
    { id: 'checking', title: 'Checking it', blocks: [{ kind: 'list', items }] },
    { id: 'files', title: 'Files', blocks: [{ kind: 'facts', rows: FILES }] },
  ]);
  const prompts = (withheld ? [] : contents.scorings).flatMap(({ number, texts, recipe }) =>
    Object.entries({ ...recipe?.texts, ...texts }).map(([name, text]): [string, string] => [
      `prompts/${number}/${name}.md`,
      `${text}\n`,
    ]),
  );
  const page = sectionsToMarkdown(`searchproof report ${report.run.id}`, sectionsOf(report));
  const pages: [string, string][] = [['report.md', page], ['method.md', method], ...prompts];
  return new Map(pages.map(([file, text]) => [file, text.replace(/\r\n?/g, '\n')]));
}
