import type { Config } from '../../config/config.js';
import { answerItems, type Query, statesGold } from '../../core/query.js';
import { answerSubject, cardOf, criteriaOf, GRADES, type Grade } from '../../engine/judging/criteria.js';
import { fence } from '../../engine/judging/fence.js';
import { estimateJudging, judge, type Verdict } from '../../engine/judging/judge.js';
import { judgeModels } from '../../engine/models/models.js';
import { runDate } from '../../engine/run-date.js';
import type { Session } from '../../engine/session.js';
import type { Estimate } from '../../engine/stage.js';
import {
  asksForList,
  describeMistakes,
  isFlawless,
  judgeList,
  type ListMistakes,
  mistakesByRules,
} from '../lists/index.js';
import { hasAspects } from './aspects.js';
import { withoutAddresses } from './cited.js';
import { holderOf, rulesVerdict } from './rules/rules.js';
import { declines } from './rules/stance.js';

export const NEEDS_A_JUDGE =
  'The rules judge needs literal answers. Add "answers" to the row or set models.judge, then run "searchproof rescore": no search is repeated. Or grade the answers yourself, with "searchproof review --queue".';

/** Where the row asks for a list, and the answer could be graded. */
export interface Listed {
  mistakes?: ListMistakes;
}

/** The query and what a correct outcome is, fenced for a judge. */
export async function fenceTask(session: Session, query: Query): Promise<string> {
  const criteria = criteriaOf(query);
  const card = statesGold(query) || query.unanswerable ? undefined : cardOf(query);
  return [
    query.time_sensitive && fence('asked_on', (await runDate(session)) ?? ''),
    fence('query', query.query),
    Object.values(criteria).some(Boolean) && fence('criteria', criteria),
    card && fence('card', card),
  ]
    .filter(Boolean)
    .join('\n');
}

/** The rules' grade; null if the row gives them nothing to go by. A link counts only where the gold answer is one. */
export function answerByRules(query: Query, answer: string): ({ label: Grade; reason: string } & Listed) | null {
  const items = answerItems(query);
  const golds = items.length > 0 ? items.flat() : query.answers;
  const said = golds?.some((gold) => /[a-z\d]\.[a-z]{2}|:\/\//.test(gold)) ? answer : withoutAddresses(answer);
  if (items.length > 0) {
    const mistakes = mistakesByRules(query.query, items, declines(said) ? '' : said, holderOf);
    return { label: isFlawless(mistakes) ? 'CORRECT' : 'INCORRECT', reason: describeMistakes(mistakes), mistakes };
  }
  const verdict = rulesVerdict(query, said);
  return verdict && { label: verdict.correct ? 'CORRECT' : 'INCORRECT', reason: verdict.reason };
}

/**
 * Judges one answer: by the model judges if there are any, else by the rules. `evidence` is fenced
 * text to check the answer against, where the criteria state no fact.
 */
export async function judgeAnswer(
  session: Session,
  query: Query,
  answer: string,
  evidence?: string,
): Promise<Verdict<Grade> & Listed> {
  const subject = answerSubject(query, answer, session.runId);
  if (judgeModels(session.config).length === 0) {
    const { label = null, reason = NEEDS_A_JUDGE, mistakes } = answerByRules(query, answer) ?? {};
    const unchecked = label === 'CORRECT' && hasAspects(query) ? ' The rules cannot check answer_must_contain.' : '';
    return { subject, label, reason: reason + unchecked, reply: {}, mistakes };
  }
  const material = [await fenceTask(session, query), evidence, fence('answer', answer)].filter(Boolean).join('\n');
  if (asksForList(query)) return judgeList(session, query, material, subject);
  return judge(session, { kind: 'answer', prompt: 'judge', material, labels: GRADES, query, subject });
}

export function estimateAnswerJudging(config: Config, query: Query, answerCharacters = 400): Estimate[] {
  const characters = JSON.stringify([query.query, criteriaOf(query), cardOf(query)]).length + answerCharacters;
  return estimateJudging(config, { calls: 1, inputTokens: 500 + characters / 4 });
}
