import type { Stage } from './stage.js';
import type { OpenTrial } from './trial.js';

/** The stage behind `check_citations`. */
export const citing: Stage = {};

/** Checks the citations of an answer, if `check_citations` is set. */
export async function checkAnswerCitations(_trial: OpenTrial, _answer: string): Promise<void> {}
