import { InputError } from '../../core/errors.js';
import type { Warning } from '../../core/run.js';
import { count } from '../../core/words.js';
import { describeJudging, estimateJudging } from '../../engine/judging/judge.js';
import { describePrompts } from '../../engine/models/prompts.js';
import { readsPages } from '../../engine/pages/pages.js';
import type { Setup } from '../../engine/session.js';
import { type Stage, together } from '../../engine/stage.js';
import { checkPassageJudge } from './judge.js';
import { questionFields } from './passage.js';
import { gradePool, secondGrader } from './pool.js';
import { type QrelsFile, qrelsOf, relevantGradeOf, topicOf } from './qrels.js';
import { gradesResults } from './settings.js';

const PROMPT_TOKENS = 550;
const LIKELY_CHARACTERS = 1200;

export const isGraded = ({ config }: Setup): boolean => gradesResults(config.settings);

function checkQrels({ config, queries }: Setup, qrels: QrelsFile): Warning[] {
  const { name, topics, topGrade } = qrels;
  if (!queries.some(({ id }) => topicOf(qrels, id))) {
    const [topic] = topics.keys();
    const message = `${name} judges none of the queries: it has topics such as "${topic}", and they have ids such as "${queries[0]?.id}".`;
    throw new InputError(config.locate(['qrels'], message, "Its topics must be the queries' ids."));
  }
  const relevant = relevantGradeOf(config, qrels);
  if (relevant > topGrade) {
    const message = `No grade in ${name} reaches ${relevant}, so none of its documents counts as a hit. Its highest is ${topGrade}; see relevant_grade.`;
    return [{ code: 'nothing_relevant', message }];
  }
  const message = `The grades in ${name} go up to ${topGrade}, so grade ${relevant} counts as a hit. Set relevant_grade to choose.`;
  return config.settings.relevant_grade === undefined && relevant < 3 ? [{ code: 'qrels_scale', message }] : [];
}

function waitingWarning(waiting: number, qrels: QrelsFile | undefined): Warning[] {
  const queries = count(waiting, 'query', 'queries');
  const why = qrels ? `${qrels.name} does not judge ${queries}` : `No judge can grade the results of ${queries}`;
  const message = `${why}. Those results are collected, and stay ungraded until a person grades them with "searchproof review --kind passages --queue".`;
  return waiting > 0 ? [{ code: 'awaiting_grades', message }] : [];
}

/** The stage behind `grade_results` and `qrels`. With `isHeadline`, the grades decide each trial's score. */
export const gradeResults = ({ isHeadline } = { isHeadline: false }): Stage => ({
  judgesHits: true,
  async describe(setup) {
    const { config, queries } = setup;
    // A run can stop before it reaches any query that its qrels judge, and a replay then has none of them.
    if (!isGraded(setup) || (config.settings.qrels && config.replay?.qrels.size === 0)) return {};
    const qrels = await qrelsOf(config);
    const relevant = relevantGradeOf(config, qrels);
    if (!qrels && relevant > 3)
      throw new InputError(config.locate(['relevant_grade'], 'Grades go up to 3.', 'Choose 1, 2 or 3.'));
    const graders = queries.map((query) => {
      const covered = topicOf(qrels, query.id) !== undefined;
      return secondGrader(setup, query, covered) ?? (covered ? 'qrels' : 'people');
    });
    const guidelines = await describePrompts(config, 'passage-guidelines');
    const judging = graders.includes('model') && (await describeJudging(config, 'passage'));
    return together(judging, guidelines, {
      method: {
        ...(readsPages(setup) && { stale_after_days: config.settings.stale_after_days }),
        relevant_grade: relevant,
        ...(qrels && { qrels: `version ${qrels.version}` }),
        ...(graders.includes('rules') && {
          passage_rules: 'version 2',
          max_hit_characters: config.settings.max_hit_characters,
        }),
      },
      warnings: [
        ...(qrels ? checkQrels(setup, qrels) : []),
        ...waitingWarning(graders.filter((grader) => grader === 'people').length, qrels),
      ],
    });
  },
  estimate(setup, { api }, query) {
    if (!isGraded(setup) || api.baseline || secondGrader(setup, query, false) !== 'model') return [];
    const { results: calls, max_hit_characters } = setup.config.settings;
    const characters = JSON.stringify(questionFields(query)).length + Math.min(LIKELY_CHARACTERS, max_hit_characters);
    return estimateJudging(setup.config, { calls, inputTokens: PROMPT_TOKENS + characters / 4 });
  },
  async before(session) {
    const byModel = session.queries.some((query) => secondGrader(session, query, false) === 'model');
    if (isGraded(session) && byModel) await checkPassageJudge(session);
  },
  pool: { wanted: isGraded, run: (session, query, trials) => gradePool(session, query, trials, isHeadline) },
});

/** An agent searches many times, so it has no top K to pool. */
export const refuseGrades: Stage = {
  async describe(setup) {
    const message = 'Results are not graded, since an agent searches more than once. Use "protocol: lookup" for that.';
    return { warnings: isGraded(setup) ? [{ code: 'not_graded', message }] : [] };
  },
};
