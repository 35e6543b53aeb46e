import { byText, groupBy } from '../../../core/collections.js';
import { fieldValues, type Query } from '../../../core/query.js';
import { count, grouped, listOf, percent, points, shorten } from '../../../core/words.js';
import type { RunData } from '../../../report/data.js';
import { FEWEST_QUERIES } from '../../../report/decision/contest.js';
import type { CoreReport } from '../../../report/types.js';
import { DISAGREEMENT, detectableGap } from '../../../stats/power.js';
import { line, type TrustLine, warns } from './line.js';

/** A set is large enough if it can show a gap of this size. */
const WANTED_GAP = 0.1;
const THIN_TYPE = 10;
const DOMINANT_TYPE = 0.8;
const NOT_OWN = /synthetic|generated|invented|fictional|public|benchmark/i;

const queries = (n: number): string => count(n, 'query', 'queries');

export function sizeLine({ providers, pairs, run, early_stopping, sample }: CoreReport): TrustLine {
  const rivals = providers.filter(({ baseline }) => !baseline);
  const sizes = rivals.map(({ metrics }) => metrics[run.headline]?.n ?? 0);
  const [least, most] = [Math.min(...sizes), Math.max(0, ...sizes)];
  if (most === 0) return line('size', 'weak', 'No query has been graded.');
  const graded = `${least === most ? '' : `${grouped(least)} to `}${queries(most)} graded for each provider`;
  if (least < FEWEST_QUERIES) return line('size', 'weak', `${graded}: too few, since a pick needs ${FEWEST_QUERIES}.`);
  if (rivals.every(({ name }) => early_stopping?.some(({ provider }) => provider === name)))
    return line(
      'size',
      'good',
      `${graded}: enough to decide, so the run stopped early. The scores themselves are rough.`,
    );
  // The decision is between each band's best two; a pair with a far worse provider differs more, and needs no help.
  const ranked = rivals.toSorted(
    (a, b) => (b.metrics[run.headline]?.value ?? 0) - (a.metrics[run.headline]?.value ?? 0),
  );
  const finals = [...groupBy(ranked, ({ band }) => band).values()].map((own) =>
    own.slice(0, 2).map(({ name }) => name),
  );
  const gaps = pairs
    .filter(({ a, b }) => finals.some((names) => names.includes(a) && names.includes(b)))
    // Two more disagreements than were seen, so that a pair with none does not seem to need no queries.
    .map(({ n, a_only, b_only }) => detectableGap(n, Math.sqrt((a_only + b_only + 2) / (n + 2)), pairs.length));
  // Uneven weights and clusters make the queries worth fewer.
  const widening = Math.sqrt(sample.queries / sample.effective_size);
  const gap = widening * (gaps.length > 0 ? Math.max(...gaps) : detectableGap(least, Math.sqrt(DISAGREEMENT)));
  const wanted = Number((least * (gap / WANTED_GAP) ** 2).toPrecision(2));
  return line(
    'size',
    gap <= WANTED_GAP ? 'good' : 'weak',
    `${graded}: enough to show a gap of about ${points(Math.min(1, gap))} points four times in five.`,
    early_stopping !== null && 'The tests that allow early stopping need a larger one.',
    gap > WANTED_GAP && wanted > least && `A gap of ${WANTED_GAP * 100} points would take about ${queries(wanted)}.`,
  );
}

export function varietyLine({ queries: asked }: RunData): TrustLine {
  const all = [...asked.values()];
  const answerable = all.filter(({ unanswerable }) => !unanswerable);
  const extras = `Marked hard: ${all.filter(({ hard }) => hard).length}. Unanswerable: ${all.length - answerable.length}.`;
  if (!answerable.some(({ type }) => type))
    return line('variety', 'unknown', 'No query has a "type", so nothing shows how varied the set is.', extras);
  const types = [...groupBy(answerable, ({ type }) => type ?? 'untyped')]
    .map(([type, own]) => ({ type: shorten(type, 40), n: own.length }))
    .sort((a, b) => b.n - a.n || byText(a.type, b.type));
  const share = (types[0]?.n ?? 0) / answerable.length;
  const thin = types.filter(({ n }) => n < THIN_TYPE).length;
  return line(
    'variety',
    share > DOMINANT_TYPE || thin > types.length / 2 ? 'weak' : 'good',
    types.length === 1
      ? `All queries are of one type, ${types[0]?.type}, so the result speaks for no other.`
      : `${types.length} types; the largest, ${types[0]?.type}, holds ${percent(share)} of the queries.`,
    thin > 0 && `${count(thin, 'type has', 'types have')} fewer than ${THIN_TYPE}.`,
    extras,
  );
}

const originOf = (query: Query): string | undefined => fieldValues(query, 'origin')[0] || undefined;

export function originLine({ set, queries: asked, run }: RunData, core: CoreReport): TrustLine {
  const origins = [...groupBy(asked.values(), originOf)]
    .flatMap(([origin, own]) => (origin ? { origin, n: own.length } : []))
    .sort((a, b) => b.n - a.n || byText(a.origin, b.origin));
  const unstated = origins.reduce((left, { n }) => left - n, asked.size);
  const named = origins.slice(0, 4).map(({ origin, n }) => `${shorten(origin, 40)} (${n})`);
  const notOwn =
    origins.filter(({ origin }) => NOT_OWN.test(origin)).reduce((total, { n }) => total + n, 0) > asked.size / 2;
  const [edited, leaked] = [warns(core, 'criteria_edited'), warns(core, 'answer_key_leak')];
  const { tuning } = run.design.leftOut;
  return line(
    'origin',
    edited || leaked || notOwn ? 'weak' : unstated > 0 ? 'unknown' : 'good',
    `From ${set.source}, version ${set.version}.`,
    origins.length > 0 &&
      `By "origin": ${listOf(origins.length > 4 ? [...named, count(origins.length - 4, 'other')] : named)}.`,
    unstated > 0 &&
      `${origins.length > 0 ? `${count(unstated, 'row has', 'rows have')} no` : 'No row has an'} "origin" to say whether it came from real use.`,
    notOwn && 'Public or made-up queries may not be like your own.',
    tuning > 0 && `${count(tuning, 'tuning row is', 'tuning rows are')} left out.`,
    edited && 'The set was edited after results were seen.',
    leaked && 'Some results look like a leaked answer key.',
  );
}
