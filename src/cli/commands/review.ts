import { type Command, Option } from 'commander';
import { placeOf, positiveInteger, usingStore } from '../options.js';
import type { PageFlags } from '../review/add-page.js';
import type { ReviewFlags } from '../review/sitting.js';

export function addReview(program: Command): void {
  program
    .command('review')
    .description('grade answers or passages yourself, blind, to check and correct the judge')
    .argument('[run]', 'a run id (default: the latest)')
    .option('--grader <name>', 'who is grading (default: your login name)')
    .option(
      '--kind <kind>',
      'answers, passages, claims, pages, cards, levels or comparisons (default: the first that the run has)',
    )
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
    .addOption(
      new Option('--add-page <url>', "add a page that you found by hand to a query's pool").conflicts([
        'import',
        'export',
        'queue',
        'settle',
      ]),
    )
    .addOption(
      new Option('--found-pages', 'list the pages that people have added').conflicts([
        'addPage',
        'import',
        'export',
        'grade',
      ]),
    )
    .addOption(
      new Option(
        '--query <id>',
        "go through one query's items, graded ones too; or name the query of a page",
      ).conflicts(['import', 'export', 'queue', 'settle']),
    )
    .addOption(
      new Option('--grade <n>', 'with --add-page: its grade (default: 3; 0 removes it)').choices(['0', '1', '2', '3']),
    )
    .action(async (id: string | undefined, flags: ReviewFlags & PageFlags, command: Command) => {
      if ((flags.addPage ?? flags.foundPages ?? flags.grade) !== undefined) {
        const { addPage, listPages } = await import('../review/add-page.js');
        const act = flags.foundPages ? listPages : addPage;
        return usingStore(command, async (store) => act(store, await store.runs.find(id), flags));
      }
      const { Review } = await import('../../features/review/desk.js');
      const { sit } = await import('../review/sitting.js');
      const { requireSameGuidelines } = await import('../review/guidelines.js');
      const { runToReview } = await import('../../features/cards/build/queue.js');
      const { loadRunData } = await import('../../protocols/composed.js');
      await usingStore(command, async (store) => {
        const review = new Review(await loadRunData(store, await runToReview(store, id, flags.kind)));
        if (flags.import === undefined) await requireSameGuidelines(review, placeOf(command));
        await sit(review, flags);
      });
    });
}
