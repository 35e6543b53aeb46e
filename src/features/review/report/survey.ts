import { byText } from '../../../core/collections.js';
import { shorten } from '../../../core/words.js';
import type { RunData } from '../../../report/data.js';
import { exhibitOf, type Item, inRandomOrder, itemsOf, randomSample, SPOT_CHECK } from '../items.js';
import type { ReviewKind } from '../kind.js';
import { type Entry, isDisputed, labelThatCounts, type Opinions, opinionsOf, standing } from '../labels.js';
import { agreementOf } from './agreement.js';
import type { Comparison, Disagreement, KindReport } from './types.js';

const MOST_LISTED = 100;

/** One kind's items with people's labels. */
export interface Survey {
  kind: ReviewKind;
  items: Item[];
  /** By subject. Only on this run's items. */
  opinions: Map<string, Opinions>;
  /** Each provider's random sample. A provider that joined later has none until its own items are graded. */
  samples: Map<string, Item[]>;
}

export function surveyOf(data: RunData, kind: ReviewKind, entries: Entry[]): Survey {
  const items = itemsOf(data, kind.name);
  const all = opinionsOf(standing(entries, kind.name, data.scoring));
  const opinions = new Map<string, Opinions>();
  for (const { subject } of items) {
    const own = all.get(subject);
    if (own) opinions.set(subject, own);
  }
  const ordered = opinions.size > 0 ? inRandomOrder(items, data) : [];
  const drawnFor = (name: string): Item[] =>
    randomSample(
      ordered.filter(({ providers }) => providers.has(name)),
      opinions,
    );
  return { kind, items, opinions, samples: new Map(data.providers.map(({ name }) => [name, drawnFor(name)])) };
}

type Labeller = (item: Item) => string | null | undefined;

/** Two graders; with none named, people and then the judge. */
export function labellersOf({ opinions }: Survey, a?: string, b?: string): [Labeller, Labeller] {
  const by =
    (grader?: string): Labeller =>
    ({ subject }) =>
      (grader === undefined ? labelThatCounts(opinions.get(subject)) : opinions.get(subject)?.grades.get(grader))
        ?.value;
  return [by(a), b === undefined ? ({ machine }) => machine : by(b)];
}

/** A provider's random sample, or that of all together. */
export function sampleOf({ samples }: Survey, provider?: string): Item[] {
  return provider === undefined ? [...new Set([...samples.values()].flat())] : (samples.get(provider) ?? []);
}

/** The items that both have labelled. */
export function pairsOn(
  items: Item[],
  [first, second]: [Labeller, Labeller],
): { a: string; b: string; query: string; subject: string }[] {
  return items.flatMap((item) => {
    const [a, b] = [first(item), second(item)];
    return a && b ? { a, b, query: item.trial.queryId, subject: item.subject } : [];
  });
}

function compare(survey: Survey, a?: string, b?: string): Comparison | null {
  const { kind, samples } = survey;
  const values = kind.choices.map(({ value }) => value);
  const on = (items: Item[]) => agreementOf(pairsOn(items, labellersOf(survey, a, b)), values, kind.ordinal);
  const overall = on(sampleOf(survey));
  if (overall.n === 0) return null;
  return {
    ...overall,
    providers: [...samples].map(([name, items]) => ({ name, ...on(items) })).filter(({ n }) => n > 0),
  };
}

async function disagreementsIn(
  data: RunData,
  kind: ReviewKind,
  sample: Item[],
  byPeople: Labeller,
): Promise<Disagreement[]> {
  const found: Disagreement[] = [];
  for (const item of sample) {
    const [judge, people] = [item.machine, byPeople(item)];
    if (!judge || !people || judge === people) continue;
    const fields = (await exhibitOf(data, kind, item)).fields.map((field) => ({
      ...field,
      text: shorten(field.text, 400),
    }));
    found.push({ query_id: item.trial.queryId, providers: [...item.providers], judge, people, fields });
    if (found.length === MOST_LISTED) break;
  }
  return found;
}

export async function kindReport(data: RunData, survey: Survey): Promise<KindReport> {
  const { kind, items, opinions } = survey;
  const sample = sampleOf(survey);
  const [byPeople] = labellersOf(survey);
  const graders = [...new Set([...opinions.values()].flatMap(({ grades }) => [...grades.keys()]))].sort(byText);
  const judge = compare(survey);
  const byMachine = items.filter(({ machine }) => machine !== null).length;
  return {
    kind: kind.name,
    plural: kind.plural,
    items: items.length,
    labelled: [...opinions.values()].filter(labelThatCounts).length,
    sampled: sample.length,
    graders,
    queued: items.filter((item) => item.queued && !byPeople(item)).length,
    unsettled: [...opinions.values()].filter(isDisputed).length,
    spot_check_needs: byMachine === 0 ? null : Math.max(0, Math.min(SPOT_CHECK, byMachine) - (judge?.n ?? 0)),
    judge,
    disagreements: await disagreementsIn(data, kind, sample, byPeople),
    between_graders: graders.flatMap((a, index) =>
      graders.slice(index + 1).flatMap((b) => {
        const comparison = compare(survey, a, b);
        return comparison ? { a, b, ...comparison } : [];
      }),
    ),
  };
}
