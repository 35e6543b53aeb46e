import type { Config } from '../../config/config.js';
import { estimateJudging } from '../../engine/judging/judge.js';
import type { Session } from '../../engine/session.js';
import type { Estimate } from '../../engine/stage.js';
import { answerByRules, estimateAnswerJudging, judgeAnswer } from '../answers/index.js';
import { judgePassage, type Passage, passageSubject, ruleGrader, rulesCanGrade } from '../grades/index.js';
import { estimateClaims, judgeClaim } from '../research/index.js';
import type { LabelledRow } from './labelled.js';
import { labelOn, SCALES, type Scale } from './scales.js';
import type { Ruling } from './score.js';

/** How one kind of row is judged: by the same steps as in a run. */
export interface Judging {
  prompt: string;
  estimate(config: Config, row: LabelledRow): Estimate[];
  byModel(session: Session, row: LabelledRow): Promise<Ruling>;
  /** Null if the row gives the rules nothing to go by. */
  byRules?(row: LabelledRow, config: Config): Ruling | null;
}

const answer: Judging = {
  prompt: 'judge',
  estimate: (config, { query, text }) => estimateAnswerJudging(config, query, text.length),
  byModel: (session, { query, text }) => judgeAnswer(session, query, text),
  byRules: ({ query, text }) => answerByRules(query, text),
};

const passageIn = ({ url, text }: LabelledRow): Passage => ({ url, title: '', text });

const passage: Judging = {
  prompt: 'passage',
  estimate: (config, { text }) => estimateJudging(config, { calls: 1, inputTokens: 700 + text.length / 4 }),
  async byModel(session, row) {
    const subject = passageSubject(row.query, passageIn(row), session.runId);
    const { label, reason, fault } = await judgePassage(session, row.query, passageIn(row), subject);
    return { label: label.grade === null ? null : String(label.grade), reason: fault ?? reason ?? '' };
  },
  byRules: (row, { settings }) =>
    rulesCanGrade(row.query)
      ? { label: String(ruleGrader(row.query, settings.max_hit_characters)(passageIn(row)).grade), reason: '' }
      : null,
};

const claim: Judging = {
  prompt: 'claim',
  estimate: (config) => estimateClaims(config),
  async byModel(session, { query, text, sources }) {
    const { verdict, reason } = await judgeClaim(session, query, text, sources);
    return { label: labelOn(SCALES.claim, verdict), reason: verdict === null ? reason : `${verdict}: ${reason}` };
  },
};

export const JUDGING: Record<Scale['kind'], Judging> = { answer, passage, claim };
