import { basename, resolve } from 'node:path';
import { type Config, perConfig, requireVariables } from '../../config/config.js';
import type { Hit } from '../../core/hit.js';
import { digest } from '../../core/json.js';
import { pageKey } from '../../core/urls.js';
import { byTrecId, parseQrels, type Qrels, trecField } from '../../providers/trec.js';
import { readText } from '../../queries/text.js';

export interface QrelsFile {
  name: string;
  topics: Qrels;
  /** A hash of the judgments, whatever their order or format. */
  version: string;
  topGrade: number;
}

async function load(config: Config, path: string): Promise<QrelsFile> {
  requireVariables(config, ['qrels']);
  const file = resolve(config.folder, path);
  const topics = config.replay?.qrels ?? parseQrels(file, await readText(file));
  let topGrade = 0;
  for (const grades of topics.values()) for (const grade of grades.values()) topGrade = Math.max(topGrade, grade);
  const hashes = [...topics].map(([topic, grades]) => digest([topic, [...grades].map(String).sort()]));
  return { name: basename(file), topics, version: digest(hashes.sort(), 12), topGrade };
}

/** The qrels that the settings name, read once. */
export const qrelsOf = perConfig(async (config): Promise<QrelsFile | undefined> => {
  const { qrels } = config.settings;
  return qrels === undefined ? undefined : load(config, qrels);
});

/** 3, or the top of a shorter scale: under binary qrels nothing would ever count. */
export function relevantGradeOf({ settings }: Config, qrels: QrelsFile | undefined): number {
  return settings.relevant_grade ?? (qrels && qrels.topGrade > 0 ? Math.min(3, qrels.topGrade) : 3);
}

export function topicOf(qrels: QrelsFile | undefined, queryId: string): Map<string, number> | undefined {
  return byTrecId(qrels?.topics, queryId);
}

/** Finds a hit among a topic's documents: by its id, unaltered; else by its address, in any variant. */
export function documentFinder(topic: Map<string, number> = new Map()): (hit: Hit) => string | undefined {
  const pages = new Map([...topic.keys()].filter((id) => /^https?:\/\//i.test(id)).map((id) => [pageKey(id), id]));
  return ({ id, url }) => {
    const exact = [id ?? url, url].flatMap((name) => [name, trecField(name)]).find((name) => topic.has(name));
    // A TREC run's document is what its id says and nothing else, as in trec_eval.
    return exact ?? (pages.size > 0 && id !== url ? pages.get(pageKey(url)) : undefined);
  };
}
