import { memo } from '../../../core/collections.js';
import { isMade, type Trial } from '../../../core/trial.js';
import { trecField } from '../../../providers/trec.js';
import type { RunData } from '../../../report/data.js';
import { streamTrials } from '../../../report/rows.js';
import { foundPages } from '../report/found.js';

/** One query in TREC's formats, as whole lines. */
export interface TrecTopic {
  /** By tag: a provider, with its region and repeat where the run has several. */
  runs: Map<string, string>;
  qrels: string;
}

function tagOf({ run }: RunData, { provider, region, repeat }: Trial): string {
  return trecField([provider, region, run.design.repeats > 1 ? repeat + 1 : ''].filter(Boolean).join('.'));
}

/**
 * trec_eval knows one grade for a name, and a name once in a ranking. So copies of one grade share
 * the first one's name, and a copy below another gets a name of its own with grade 0.
 */
function topicOf(data: RunData, queryId: string, trials: Trial[]): TrecTopic {
  const topic = trecField(queryId);
  const grades = new Map<string, number | null>(trials.flatMap(({ detail }) => detail.unretrieved ?? []));
  const names = new Map<string, string>();
  const claim = (wanted: string, grade: number | null): string => {
    let name = wanted;
    for (let n = 2; grades.has(name); n++) name = `${wanted}#passage-${n}`;
    grades.set(name, grade);
    return name;
  };
  const runs = new Map<string, string>();
  for (const trial of trials) {
    const listed = new Set<string>();
    const lines = trial.detail.hits.map((hit, index) => {
      const own = hit.id ?? hit.url;
      const {
        group = own,
        grade = null,
        document = own,
      } = { ...trial.facts.grading?.hits[index], ...trial.detail.gradeNotes?.[index] };
      let name = memo(names, `${group} ${grade}`, () => claim(document, grade));
      if (listed.has(name)) {
        name = `${name}#copy-${index + 1}`;
        grades.set(name, grade === null ? null : 0);
      }
      listed.add(name);
      const score = trial.detail.hits.length - index;
      return `${topic} Q0 ${trecField(name)} ${index + 1} ${score} ${tagOf(data, trial)}\n`;
    });
    runs.set(tagOf(data, trial), lines.join(''));
  }
  const found = trials.find(({ facts }) => facts.grading)?.facts.grading?.found ?? [];
  const pages = found.length > 0 ? foundPages(data).filter((page) => page.queryId === queryId) : [];
  for (const [index, { group, grade }] of found.entries())
    memo(names, `${group} ${grade}`, () => claim(pages[index]?.url ?? 'found', grade));
  const judged = [...grades].flatMap(([name, grade]) =>
    grade === null ? [] : `${topic} 0 ${trecField(name)} ${grade}\n`,
  );
  return { runs, qrels: judged.join('') };
}

/** The run's queries one at a time, without the unanswerable ones, which are scored apart. */
export async function* trecTopics(data: RunData): AsyncGenerator<TrecTopic> {
  let own: Trial[] = [];
  for await (const trial of streamTrials(data)) {
    if (!isMade(trial) || data.queries.get(trial.queryId)?.unanswerable) continue;
    if (own[0] && own[0].queryId !== trial.queryId) {
      yield topicOf(data, own[0].queryId, own);
      own = [];
    }
    own.push(trial);
  }
  if (own[0]) yield topicOf(data, own[0].queryId, own);
}
