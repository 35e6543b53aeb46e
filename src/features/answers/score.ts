import type { Config } from '../../config/config.js';
import { allDone } from '../../core/collections.js';
import { type Query, statesGold } from '../../core/query.js';
import type { Trial } from '../../core/trial.js';
import { type Outcome, withOutcome } from '../../core/trial.js';
import { isUnder, sourceRules } from '../../core/urls.js';
import { checkCanaries } from '../../engine/judging/canaries.js';
import {
  answerSubject,
  cardOf,
  criteriaOf,
  GRADES,
  type Grade,
  sourcesInProse,
} from '../../engine/judging/criteria.js';
import { fence, fenceHits, readable } from '../../engine/judging/fence.js';
import { describeJudging, estimateJudging, judge, judgingCapacity, type Verdict } from '../../engine/judging/judge.js';
import { judgeModels } from '../../engine/models/models.js';
import type { Session } from '../../engine/session.js';
import { type Step, together } from '../../engine/stage.js';
import type { Findings, StageTrial } from '../../engine/trial.js';
import { allMissing, asksForList, listFindings } from '../lists/index.js';
import { describeDates } from './answer.js';
import { hasAspects } from './aspects.js';
import { citedHits } from './cited.js';
import { EVIDENCE_CHARACTERS, poolEvidence } from './evidence.js';
import type { AnswerBasis } from './facts.js';
import { estimateAnswerJudging, judgeAnswer, NEEDS_A_JUDGE } from './judge.js';

const hasGold = (query: Query): boolean => query.unanswerable === true || statesGold(query);

/** Without literal answers or a card, the judge may need what all providers found. */
const mayNeedEvidence = (config: Config, query: Query): boolean =>
  !hasGold(query) && !cardOf(query) && judgeModels(config).length > 0;

/** What a verdict on its answer says of a trial. */
function findingsOf(
  { facts }: Pick<StageTrial, 'facts'>,
  { subject, label, reason, votes }: Verdict<Grade>,
  basis: AnswerBasis,
  doubtful = false,
): Findings & { value: Outcome } {
  const queued = new Set(votes?.filter((vote) => vote !== null)).size > 1 || label === null || doubtful;
  const others = (facts.judged ?? []).filter(({ kind }) => kind !== 'answer');
  return {
    value:
      label === null
        ? { ungraded: reason }
        : { score: Number(label === 'CORRECT'), range: doubtful ? [0, 1] : undefined },
    facts: {
      judged: [{ kind: 'answer', subject, label, votes, ...(queued && { queued }) }, ...others],
      answerBasis: label === null ? undefined : basis,
    },
    detail: { answerReason: reason },
  };
}

/** Whether the answer cites a hit from an acceptable source; undefined if the query names none, or nobody can tell. */
async function fromAcceptableSource(
  { session, query, detail }: StageTrial,
  answer: string,
): Promise<boolean | undefined> {
  const cited = citedHits(answer, detail.hits);
  // Gemini's links hide the page that they lead to.
  if (cited.some(({ url }) => url.includes('/grounding-api-redirect/'))) return undefined;
  const rules = sourceRules(query.acceptable_sources);
  if (rules) return cited.some(({ url }) => rules.some((rule) => isUnder(url, rule)));
  const prose = sourcesInProse(query);
  if (!prose || judgeModels(session.config).length === 0) return undefined;
  if (cited.length === 0) return false;
  const pages = cited.map((hit) => readable(hit, 0)).map(({ url, title }) => fence('cited', { url, title }));
  const material = [fence('query', query.query), fence('acceptable_sources', prose), ...pages].join('\n');
  const { label } = await judge(session, { kind: 'source', prompt: 'judge-source', material, labels: GRADES, query });
  return label === null ? undefined : label === 'CORRECT';
}

/** With no answer, because the provider failed or the agent gave none, it scores 0 if it could have been graded. */
async function grade(trial: StageTrial, answer: string): Promise<Findings & { value: Outcome }> {
  const { session, query } = trial;
  const byModel = judgeModels(session.config).length > 0;
  if (answer === '')
    return {
      value: hasGold(query) || byModel ? { score: 0 } : { ungraded: NEEDS_A_JUDGE },
      ...listFindings(query, allMissing(query)),
    };
  if (mayNeedEvidence(session.config, query)) {
    const subject = answerSubject(query, answer, session.runId);
    return findingsOf(trial, { subject, label: null, reason: 'It is not judged yet.', reply: {} }, 'evidence');
  }
  const verdict = await judgeAnswer(session, query, answer);
  const halfChecked = !byModel && hasAspects(query) && verdict.label === 'CORRECT';
  const found = findingsOf(trial, verdict, hasGold(query) ? 'gold' : 'card', halfChecked);
  const { facts, measures } = listFindings(query, verdict.mistakes);
  return { ...found, facts: { ...found.facts, ...facts }, measures };
}

/** Whether the criteria give the facts, and do not only describe them. In doubt, they do not. */
async function statesFacts(session: Session, query: Query): Promise<boolean> {
  const criteria = criteriaOf(query);
  if (!Object.values(criteria).some(Boolean)) return false;
  const material = `${fence('query', query.query)}\n${fence('criteria', criteria)}`;
  const labels = ['DESCRIBED', 'STATED'];
  const { label } = await judge(session, { kind: 'criteria', prompt: 'judge-criteria', material, labels, query });
  return label === 'STATED';
}

async function scorePooled(session: Session, query: Query, trials: Trial[]): Promise<Trial[]> {
  const characters = session.config.settings.max_hit_characters;
  const stated = await statesFacts(session, query);
  const hits = stated ? [] : trials.flatMap(({ detail }) => detail.hits);
  if (!stated && hits.length === 0) {
    const ungraded = 'The criteria state no fact, and no provider found anything to check an answer against.';
    return trials.map((trial) => withOutcome(trial, { ungraded }, false));
  }
  const evidenceFor = poolEvidence(query.query, hits, characters);
  return allDone(
    trials.map(async (stored): Promise<Trial> => {
      const { answer } = stored.detail;
      const found = stored.detail.hits.length > 0;
      // It may have been ungraded for want of evidence, which an added provider has now brought.
      if (answer === '' || stored.facts.failure) return withOutcome(stored, { score: 0 }, found);
      if (answer === undefined) return stored;
      const evidence = stated
        ? undefined
        : `<evidence>\n${fenceHits(evidenceFor(answer), { characters, urls: true, dates: true })}\n</evidence>`;
      const verdict = await judgeAnswer(session, query, answer, evidence);
      const { value, facts, detail } = findingsOf(stored, verdict, stated ? 'gold' : 'evidence');
      const judged = { ...stored, facts: { ...stored.facts, ...facts }, detail: { ...stored.detail, ...detail } };
      return withOutcome(judged, value, found);
    }),
  );
}

/** Grades the trial's answer. */
export const scoreAnswer: Step<[], Outcome> = {
  async run(trial) {
    const { query, facts, detail, provider } = trial;
    const answer = facts.failure ? '' : (detail.answer ?? '');
    const sourced = query.acceptable_sources && !provider.record.baseline;
    const measures = {
      acceptable_source: sourced ? await fromAcceptableSource(trial, answer) : undefined,
      declined: !facts.failure && facts.declined === true,
    };
    const graded = await grade(trial, answer);
    return { ...graded, measures: { ...measures, ...graded.measures } };
  },
  async describe({ config, queries }) {
    const criteria = queries.some((query) => mayNeedEvidence(config, query)) ? ['judge-criteria'] : [];
    const source = queries.some(sourcesInProse) ? ['judge-source'] : [];
    const lists = queries.some(asksForList) ? ['judge-list'] : [];
    const judging =
      judgeModels(config).length > 0
        ? await describeJudging(config, 'judge', ...criteria, ...source, ...lists)
        : { method: { judge: 'rules 2' } };

    // An agent's answers to time-sensitive rows rest on this prompt too.
    return together(judging, queries.some((query) => query.time_sensitive) && (await describeDates(config)));
  },
  estimate({ config, providers }, _, query) {
    const pooled = mayNeedEvidence(config, query);
    const small = (pooled ? 1 / providers.length : 0) + (sourcesInProse(query) ? 1 : 0);
    return [
      ...estimateAnswerJudging(config, query, pooled ? EVIDENCE_CHARACTERS / 2 : undefined),
      ...(small > 0 ? estimateJudging(config, { calls: small, inputTokens: 300 }) : []),
    ];
  },
  capacity: judgingCapacity,
  before: (session) => checkCanaries(session, 'an answer', (query, text) => judgeAnswer(session, query, text)),
  pool: { wanted: ({ config }, query) => mayNeedEvidence(config, query), reopens: Infinity, run: scorePooled },
};

/** The same where nothing but the answer is judged. Where hits are judged too, answer recall gives this warning. */
export const scoreAnswerAlone: Step<[], Outcome> = {
  ...scoreAnswer,
  async describe(setup) {
    const blind = judgeModels(setup.config).length === 0 && !setup.queries.some(hasGold);
    const message = `Nothing in this run can be graded. For a verdict on bare questions, set models.judge and "compare: true". ${NEEDS_A_JUDGE}`;
    return together(
      await scoreAnswer.describe?.(setup),
      blind && { warnings: [{ code: 'nothing_gradable', message }] },
    );
  },
};
