import { allDone, groupBy } from '../../core/collections.js';
import { DAY_MS } from '../../core/dates/calendars.js';
import { type Hit, onlyAnId } from '../../core/hit.js';
import { goesStale, type Query } from '../../core/query.js';
import type { Judged, Trial } from '../../core/trial.js';
import { groupCopies } from '../../engine/judging/copies.js';
import { judgeModels } from '../../engine/models/models.js';
import { readPage, readsPages } from '../../engine/pages/pages.js';
import { depthIn } from '../../engine/rows.js';
import { runDate } from '../../engine/run-date.js';
import type { Session, Setup } from '../../engine/session.js';
import type { Grading, PassageLabel } from './facts.js';
import { judgePassage, type PassageVerdict } from './judge.js';
import { type Passage, passageSubject, ruleGrader, rulesCanGrade } from './passage.js';
import { documentFinder, qrelsOf, relevantGradeOf, topicOf } from './qrels.js';
import { scoreQuery } from './scores.js';

/** One hit of one trial, in its query's pool. */
interface Pooled {
  trial: Trial;
  passage: Passage;
  subject: string;
  /** Its document in the qrels. */
  document?: string;
}

/** Who grades what the qrels do not. Qrels stand alone unless `grade_results` asks for more. */
export function secondGrader(setup: Setup, query: Query, covered: boolean): 'model' | 'rules' | undefined {
  if (!setup.config.settings.grade_results) return undefined;
  if (judgeModels(setup.config).length > 0) return 'model';
  return !covered && rulesCanGrade(query) ? 'rules' : undefined;
}

async function passageOf(session: Session, query: Query, hit: Hit): Promise<Passage> {
  const page = readsPages(session) ? await readPage(session, hit.url, { lookUp: false }) : undefined;
  return {
    ...hit,
    published: page?.published?.date,
    searchedOn: goesStale(query) ? await runDate(session) : undefined,
  };
}

/** For a time-sensitive query, the page's own date can raise the stale flag. It does not change the grade. */
function withAge({ config }: Setup, label: PassageLabel, { published, searchedOn }: Passage): PassageLabel {
  if (!published || !searchedOn) return label;
  const days = (Date.parse(searchedOn) - Date.parse(published)) / DAY_MS;
  return { ...label, stale: label.stale === true || days > config.settings.stale_after_days };
}

async function gradeEach(
  session: Session,
  query: Query,
  pool: Pooled[],
  topic: Map<string, number> | undefined,
  grader: 'model' | 'rules' | undefined,
): Promise<Map<string, PassageVerdict>> {
  const byRules = ruleGrader(query, session.config.settings.max_hit_characters);
  const verdictOn = async ({ passage, document, subject }: Pooled): Promise<PassageVerdict> => {
    const listed = document === undefined ? undefined : topic?.get(document);
    if (listed !== undefined) return { label: { grade: Math.max(0, listed), by: 'qrels' } };
    if (!grader || onlyAnId(passage)) return { label: { grade: null } };
    return grader === 'model' ? judgePassage(session, query, passage, subject) : { label: byRules(passage) };
  };
  const distinct = new Map(pool.toReversed().map((item) => [item.subject, item]));
  return new Map(await allDone([...distinct].map(async ([name, item]) => [name, await verdictOn(item)] as const)));
}

/** What people can review: each passage once, unless it is only an id. */
function reviewable(own: (Pooled & PassageVerdict)[], grader: Grading['grader']): Judged[] {
  const shown = own.filter(({ passage }) => !onlyAnId(passage));
  return [...new Map(shown.map((item) => [item.subject, item])).values()].map(
    ({ subject, label: { grade }, votes, fault }) => ({
      kind: 'passage',
      subject,
      label: grade === null ? null : String(Math.min(3, grade)),
      ...(votes && { votes }),
      ...(grade === null && (grader !== 'qrels' || fault !== undefined) && { queued: true }),
    }),
  );
}

function unretrievedOf(topic: Map<string, number> | undefined, pool: Pooled[]): [string, number][] {
  const returned = new Set(pool.map(({ document }) => document));
  const others = [...(topic ?? [])].filter(([document]) => !returned.has(document));
  const useful = others.filter(([, grade]) => grade > 0);
  // One useless document keeps the topic in an export.
  return useful.length > 0 ? useful : others.slice(0, 1);
}

/** Pools the trials' hits, grades each distinct passage once, and scores the trials against the pool. */
export async function gradePool(
  session: Session,
  query: Query,
  trials: Trial[],
  isHeadline: boolean,
): Promise<Trial[]> {
  const qrels = await qrelsOf(session.config);
  const topic = topicOf(qrels, query.id);
  const documentOf = documentFinder(topic);
  const pooled = async (trial: Trial, hit: Hit): Promise<Pooled> => {
    const [passage, document] = [await passageOf(session, query, hit), documentOf(hit)];
    return { trial, passage, document, subject: passageSubject(query, passage, session.runId, document) };
  };
  const pool = await allDone(trials.flatMap((trial) => trial.detail.hits.map((hit) => pooled(trial, hit))));
  const second = secondGrader(session, query, topic !== undefined);
  const grader = topic ? 'qrels' : (second ?? 'people');
  const verdicts = await gradeEach(session, query, pool, topic, second);
  const groups = groupCopies(pool.map(({ passage, document }) => ({ ...passage, document })));
  const unretrieved = unretrievedOf(topic, pool);
  const tally = [...groupBy(unretrieved, ([, grade]) => grade)].map(([grade, own]) => [grade, own.length]);
  const byTrial = groupBy(
    pool.map((item, index) => ({
      ...item,
      label: { grade: null },
      ...verdicts.get(item.subject),
      group: groups[index] ?? index,
    })),
    ({ trial }) => trial,
  );

  const dated = (goesStale(query) && readsPages(session)) || undefined;
  const graded = trials.map((trial, index): Trial => {
    const own = byTrial.get(trial) ?? [];
    const hits = own.map(({ subject, group, label, passage }) => ({
      subject,
      group,
      ...withAge(session, label, passage),
    }));
    const fault = own.find((item) => item.fault)?.fault;
    const ownId = own.some(({ passage, label }) => topic && passage.id === query.id && !label.grade) || undefined;
    const grading: Grading = { hits, grader, fault, dated, ownId, unretrieved: topic && Object.fromEntries(tally) };
    const others = trial.facts.judged?.filter(({ kind }) => kind !== 'passage') ?? [];
    const gradeNotes = own.map(({ reason, passage: { published, searchedOn }, document }) => ({
      reason,
      published,
      searchedOn,
      document,
    }));
    return {
      ...trial,
      facts: { ...trial.facts, grading, judged: [...others, ...reviewable(own, grader)] },
      detail: { ...trial.detail, gradeNotes, unretrieved: index === 0 && topic ? unretrieved : undefined },
    };
  });
  const { config } = session;
  const scale = { depth: depthIn(session), relevantGrade: relevantGradeOf(config, qrels), isHeadline };
  const scored = scoreQuery(query, graded, scale);
  return graded.map((trial, index) => ({ ...trial, ...scored[index] }));
}
