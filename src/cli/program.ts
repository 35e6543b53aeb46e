import { Command } from 'commander';
import { VERSION } from '../core/package.js';
import { addCards } from './commands/cards.js';
import { addCitations } from './commands/citations.js';
import { addDemo } from './commands/demo.js';
import { addDiff } from './commands/diff.js';
import { addExport } from './commands/export.js';
import { addImport } from './commands/import.js';
import { addInit } from './commands/init.js';
import { addJudges } from './commands/judges.js';
import { addPage } from './commands/page.js';
import { addProviders } from './commands/providers.js';
import { addQueries } from './commands/queries.js';
import { addReport } from './commands/report.js';
import { addRescore } from './commands/rescore.js';
import { addReview } from './commands/review.js';
import { addRun, addTune } from './commands/run.js';
import { addRuns } from './commands/runs.js';
import { addSchedule } from './commands/schedule.js';
import { addServe } from './commands/serve.js';
import { addVerify } from './commands/verify.js';
import { addWorker } from './commands/worker.js';
import { guardOutputs } from './overwrite.js';
import { explainWaits } from './waits.js';

/** Every command, with its flags. */
export const program = new Command('searchproof')
  .description('Find out which search API serves your agent best, on your own queries, and how sure that answer is.')
  .version(VERSION)
  .option('-c, --config <file>', 'the settings file (default: searchproof.yaml, if there is one)')
  .option('--store <path-or-url>', 'the store, in place of the one in the settings')
  .configureHelp({ showGlobalOptions: true })
  .addHelpText('after', '\nStart with "searchproof demo", then "searchproof init".')
  // These two keep a log of their own.
  .hook('preAction', (_, command) => void (['serve', 'worker'].includes(command.name()) || explainWaits()))
  .exitOverride();

// A command's file only declares it. Its action imports what it needs, so that --help stays quick.
for (const add of [
  addDemo,
  addInit,
  addProviders,
  addQueries,
  addRun,
  addTune,
  addRuns,
  addReport,
  addServe,
  addRescore,
  addReview,
  addJudges,
  addCards,
  addPage,
  addCitations,
  addDiff,
  addExport,
  addImport,
  addVerify,
  addWorker,
  addSchedule,
])
  add(program);
guardOutputs(program);
