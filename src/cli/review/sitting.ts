import { existsSync } from 'node:fs';
import { userInfo } from 'node:os';
import { InputError } from '../../core/errors.js';
import { count } from '../../core/words.js';
import type { Review } from '../../features/review/desk.js';
import { graderName } from '../../features/review/marks.js';
import { exportSheet, importSheet } from '../../features/review/sheet.js';
import type { Pile, Sitting } from '../../features/review/types.js';
import { emit, say, styleOf } from '../output.js';
import { guidelinesText } from './screen.js';
import { gradeInTerminal } from './terminal.js';

export interface ReviewFlags {
  grader?: string;
  kind?: string;
  query?: string;
  count?: number;
  queue?: boolean;
  settle?: boolean;
  ungraded?: boolean;
  export?: string;
  import?: string;
}

const EMPTY: Record<Pile, string> = {
  sample: 'are left for you to grade',
  queue: 'wait in the queue',
  disagreements: 'are in dispute between graders',
};

export function loginName(): string {
  try {
    return userInfo().username;
  } catch {
    throw new InputError('Say who is grading, with --grader NAME.');
  }
}

/** The first kind with something in this pile. */
async function firstWaiting(review: Review, grader: string, pile: Pile): Promise<string | undefined> {
  for (const { name } of review.rubrics())
    if ((await review.progress({ grader, kind: name })).left[pile] > 0) return name;
  return undefined;
}

async function sayWhatIsLeft(review: Review, sitting: Sitting): Promise<void> {
  const { plural } = review.rubric(sitting.kind);
  const { left } = await review.progress(sitting);
  const how = (pile: Pile, verb: string, flag: string): string =>
    pile === sitting.pile ? '' : ` ${verb} them with "searchproof review --kind ${plural} ${flag}".`;
  if (left.queue > 0) say(`Waiting in the queue: ${left.queue}.${how('queue', 'Grade', '--queue')}`);
  if (left.disagreements > 0)
    say(`Graders differ on ${left.disagreements}.${how('disagreements', 'Settle', '--settle')}`);
}

async function writeSheet(review: Review, sitting: Sitting, goal: number, file: string): Promise<void> {
  if (file !== '-' && existsSync(file))
    throw new InputError({ file, message: "This file exists, and may hold somebody's grades.", fix: 'Name another.' });
  await emit([await exportSheet(review, sitting, goal)], file);
  const rubric = review.rubric(sitting.kind);
  say(`\n${guidelinesText(rubric, { ...styleOf(process.stderr), colour: false })}`);
  say(`Fill in "grade" with one of: ${rubric.choices.map(({ value }) => value).join(', ')}.`);
  for (const { name, values } of rubric.flags) say(`"${name}" may stay empty, or be one of: ${values.join(', ')}.`);
  say(`Then run "searchproof review --import ${file === '-' ? 'FILE' : file} --grader NAME".`);
}

/** One use of `review`: in the terminal, or through a sheet. */
export async function sit(review: Review, flags: ReviewFlags): Promise<void> {
  const pile: Pile = flags.settle ? 'disagreements' : flags.queue ? 'queue' : 'sample';
  if (flags.import !== undefined) {
    if (flags.grader === undefined) throw new InputError('Say whose grades these are, with --grader NAME.');
    const { graded, blank } = await importSheet(review, flags.grader, flags.import);
    say(
      `Stored ${count(graded, 'grade')} by ${graderName(flags.grader)}.${blank > 0 ? ` ${count(blank, 'row was', 'rows were')} blank.` : ''}`,
    );
    return sayWhatIsLeft(review, { grader: flags.grader });
  }
  // A sheet with no grader named is for anyone, so it starts at the top of the order.
  const grader = graderName(flags.grader ?? (flags.export === undefined ? loginName() : '(anyone)'));
  const kind = flags.kind ?? (pile === 'sample' ? undefined : await firstWaiting(review, grader, pile));
  const sitting: Sitting = { grader, kind, pile, ungraded: flags.ungraded };
  const { name, plural } = review.rubric(kind);
  const { left, sampled, spot_check, can_undo } = await review.progress(sitting);
  const chosen = flags.query === undefined ? undefined : review.subjectsOf(kind, flags.query);
  if (chosen?.length === 0) throw new InputError(`The run has no ${plural} for a query with the id "${flags.query}".`);
  const usual = pile === 'sample' && !chosen ? spot_check - (sampled % spot_check) : Infinity;
  const goal = Math.min(flags.count ?? usual, chosen?.length ?? left[pile]);
  if (goal === 0) {
    say(`No ${plural} ${EMPTY[pile]}.`);
    if (pile !== 'sample' || !can_undo || flags.export !== undefined) return sayWhatIsLeft(review, sitting);
  }
  if (flags.export !== undefined) return writeSheet(review, sitting, goal, flags.export);

  const graded = await gradeInTerminal(review, sitting, goal, chosen);
  const next = graded < goal ? 'Run the same command to go on.' : '"searchproof report" now includes them.';
  say(`${grader} ${pile === 'disagreements' ? 'settled' : 'graded'} ${count(graded, name, plural)}. ${next}`);
  await sayWhatIsLeft(review, sitting);
}
