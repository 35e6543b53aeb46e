import { groupBy, memo, pairOf } from '../../../core/collections.js';
import type { TrialSummary } from '../../../core/trial.js';
import { listOf } from '../../../core/words.js';
import type { RunData } from '../../../report/data.js';
import type { Verdict } from '../../../report/decision/types.js';
import { type Frame, frameOf, unitsOf } from '../../../report/frame.js';
import { UNKNOWN } from '../../../report/metrics.js';
import type { Addition } from '../../../report/part.js';
import { headlineTrials } from '../../../report/scores.js';
import type { CoreReport } from '../../../report/types.js';
import {
  correctedGap,
  correctedShare,
  FEWEST_LABELS,
  holmThreshold,
  type Prediction,
  type Rectified,
  rectify,
} from '../../../stats/ppi.js';
import { type Item, inRandomOrder } from '../items.js';
import { labelThatCounts } from '../labels.js';
import type { Survey } from './survey.js';
import type { CorrectedPair, Correction } from './types.js';

/** One provider's answers by subject, with the machine's labels from before any override; and its scores that need no judge. */
function predictionsOf({ kind, opinions, samples }: Survey, name: string, trials: TrialSummary[]) {
  const right = kind.choices.at(-1)?.value;
  const drawn = new Set(samples.get(name)?.map(({ subject }) => subject));
  const judged = new Map<string, Prediction>();
  const certain: Prediction[] = [];
  const labelled: TrialSummary[] = [];
  const scored = trials.filter(({ score }) => score !== null);
  for (const [query, own] of groupBy(scored, ({ queryId }) => queryId)) {
    for (const trial of own) {
      const { facts, score } = trial;
      const answer = facts.judged?.find((it) => it.kind === kind.name);
      if (!answer?.label) {
        certain.push({ query, weight: 1 / own.length, machine: score ?? 0, certain: true });
        continue;
      }
      const { subject, label } = answer;
      const human = drawn.has(subject) ? Number(labelThatCounts(opinions.get(subject))?.value === right) : undefined;
      if (human !== undefined && !judged.has(`${query}\n${subject}`)) labelled.push(trial);
      const create = (): Prediction => ({ query, weight: 0, machine: Number(label === right), human });
      memo(judged, `${query}\n${subject}`, create).weight += 1 / own.length;
    }
  }
  const labels = labelled.length;
  const subjects = new Set([...judged.keys()].map((key) => key.slice(key.lastIndexOf('\n') + 1)));
  const needed = Math.max(0, Math.min(FEWEST_LABELS, judged.size) - labels);
  return {
    name,
    predictions: [...judged.values(), ...certain],
    labelled,
    labels,
    needed,
    wanted: (it: Item) => subjects.has(it.subject) && !drawn.has(it.subject),
  };
}

function pairsOf(rectified: Map<string, Rectified>, frame: Frame | undefined): CorrectedPair[] {
  const all = [...rectified];
  const gaps = all.flatMap(([a, first], index) =>
    all.slice(index + 1).flatMap(([b, second]) => {
      const gap = correctedGap(first, second, frame);
      return gap ? { a, b, ...gap } : [];
    }),
  );
  const threshold = holmThreshold(gaps.map(({ z }) => z));
  return gaps.map(({ a, b, z, ...difference }) => ({
    a,
    b,
    difference,
    winner: Math.abs(z) < threshold ? null : z > 0 ? a : b,
  }));
}

/** A pick survives if no rival now beats it, and it still beats those that it beat. */
function survival(
  { band, corrected }: Verdict,
  pick: string,
  core: CoreReport,
  pairs: CorrectedPair[],
): Correction['verdicts'] {
  const rivals = core.providers
    .filter((it) => it.band === band && !it.baseline && it.name !== pick)
    .map(({ name }) => name);
  if (rivals.length === 0) return [];
  const against = (rival: string, among: CorrectedPair[]): CorrectedPair | undefined => pairOf(among, pick, rival);
  const say = (survives: boolean | null, reason: string): Correction['verdicts'] => [{ band, pick, survives, reason }];

  if (corrected) return say(true, `${pick} is the pick on the corrected scores.`);
  const better = rivals.filter((rival) => against(rival, pairs)?.winner === rival);
  if (better.length > 0)
    return say(false, `${pick} does not survive the correction: it is then beaten by ${listOf(better)}.`);
  if (rivals.some((rival) => against(rival, core.pairs) && !against(rival, pairs)))
    return say(null, `Whether ${pick} survives the correction is not known yet.`);
  const beaten = rivals.filter((rival) => against(rival, core.pairs)?.winner === pick);
  const level = beaten.filter((rival) => against(rival, pairs)?.winner === null);
  if (level.length > 0)
    return say(
      false,
      `The lead of ${pick} does not survive the correction: it is then tied with ${listOf(level)}. More labels would narrow the intervals.`,
    );
  return say(
    true,
    `${pick} survives the correction: ${beaten.length > 0 ? `it still beats ${listOf(beaten)}` : 'no rival beats it'}.`,
  );
}

/** Only a judged answer can be corrected, and only where it makes the headline. */
export function isCorrectable({ scoring }: RunData, { kind, items }: Survey): boolean {
  return scoring.headline === 'accuracy' && kind.name === 'answer' && items.some(({ machine }) => machine !== null);
}

export function rowsOf(data: RunData, survey: Survey): ReturnType<typeof predictionsOf>[] {
  const trials = headlineTrials(data);
  return data.providers.map(({ name }) => predictionsOf(survey, name, trials.get(name) ?? []));
}

/** The corrected scores of each provider that has enough labels. */
export function correctedScores(data: RunData, survey: Survey): Map<string, Rectified> {
  const ready = rowsOf(data, survey).filter(({ needed, predictions }) => needed === 0 && predictions.length > 0);
  return new Map(ready.map(({ name, predictions }) => [name, rectify(predictions)]));
}

export function correctionOf(
  data: RunData,
  core: CoreReport,
  survey: Survey,
): { correction: Correction; metrics: Addition<never>['metrics'] } {
  const [rows, rectified] = [rowsOf(data, survey), data.corrected ?? correctedScores(data, survey)];
  const pairs = pairsOf(rectified, frameOf(data));

  const short = rows.filter(({ needed }) => needed > 0);
  const order = short.length > 0 ? inRandomOrder(survey.items, data) : [];
  const open = (item: Item): boolean => !survey.opinions.has(item.subject);
  const reach = short.map(({ wanted, needed }) => {
    const last = order.filter(wanted).slice(0, needed).at(-1);
    return last ? order.indexOf(last) + 1 : 0;
  });
  const metrics = rows.map(({ name, labels }) => {
    const own = rectified.get(name);
    return [
      name,
      {
        accuracy_corrected: {
          ...(own ? correctedShare(own, unitsOf(frameOf(data), own.byQuery.keys())) : UNKNOWN),
          n: labels,
        },
      },
    ];
  });
  return {
    metrics: Object.fromEntries(metrics),
    correction: {
      labels_needed: Math.max(short.length > 0 ? 1 : 0, order.slice(0, Math.max(0, ...reach)).filter(open).length),
      providers: rows.map(({ name, labels, needed }) => ({ name, labels, labels_needed: needed })),
      pairs,
      verdicts: core.verdicts.flatMap((verdict) =>
        verdict.pick === null ? [] : survival(verdict, verdict.pick, core, pairs),
      ),
    },
  };
}
