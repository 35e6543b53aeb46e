import type { Warning } from '../../../core/run.js';
import { percent } from '../../../core/words.js';
import { metricTable, noted, type Section, section } from '../../../render/document.js';
import { isLucky } from '../../../report/decision/wary.js';
import type { CoreReport, Report } from '../../../report/types.js';

/** The rules see only whether an answer's words are there, so stray names and numbers pass. */
export function chanceWarnings({ providers, method: { settings } }: CoreReport): Warning[] {
  if (!Object.values(settings).some((value) => /^rules \d/.test(String(value))) && 'judge' in settings) return [];
  return providers.flatMap(({ name, metrics }) => {
    const { value = null } = metrics.chance_recall ?? {};
    const message = `The text from ${name} holds the answer to another query in ${percent(value)} of cases, so the rules may overrate it by about that share of its misses. Set models.judge, or lower max_hit_characters, and run "searchproof rescore".`;
    return isLucky(metrics.chance_recall) ? { code: 'chance_matches', message } : [];
  });
}

export function lengthSection({ providers }: Report): Section {
  const table = metricTable(
    providers.filter(({ baseline }) => !baseline),
    ['hit_characters', 'hits_cut', 'snippet_tokens', 'report_characters', 'chance_recall'],
  );
  const note =
    "Judges and models read a hit up to max_hit_characters. Chance recall is how often what they read holds another query's answer.";
  return section('lengths', 'Length of the text', noted(table, note));
}
