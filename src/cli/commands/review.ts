import { type Command, Option } from 'commander';
import { placeOf, positiveInteger, usingStore } from '../options.js';
import type { ReviewFlags } from '../review/sitting.js';

export function addReview(program: Command): void {
  program
    .command('review')
    .description('grade answers or passages yourself, blind, to check and correct the judge')
    .argument('[run]', 'a run id (default: the latest)')
    .option('--grader <name>', 'who is grading (default: your login name)')
    .option('--kind <kind>', 'answers, passages, claims, pages, cards or levels (default: the first that the run has)')
    .option('--count <n>', 'how many to grade now (default: up to the next 20, or a whole queue)', positiveInteger)
    .option('--ungraded', 'pass over what others have graded')
    .option('--queue', "grade what waits for a person, such as a panel's splits")
    .addOption(new Option('--settle', 'settle the items on which graders differ').conflicts('queue'))
    .option('--export <file>', 'write a blind CSV sheet to fill in')
    .addOption(
      new Option('--import <file>', 'read a filled sheet back').conflicts([
        'export',
        'queue',
        'settle',
        'count',
        'ungraded',
      ]),
    )
    .action(async (id: string | undefined, flags: ReviewFlags, command: Command) => {
      const [{ Review }, { sit }, { requireSameGuidelines }] = await Promise.all([
        import('../../run/review/review.js'),
        import('../review/sitting.js'),
        import('../review/guidelines.js'),
      ]);
      await usingStore(command, async (store) => {
        const review = await Review.open(store, await store.runs.find(id));
        if (flags.import === undefined) await requireSameGuidelines(review, placeOf(command));
        await sit(review, flags);
      });
    });
}
