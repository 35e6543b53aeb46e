import { join } from 'node:path';
import { DEFAULT_DECISION, type Decision } from '../config/decision.js';
import { blamingFile, codeOf, InputError } from '../core/errors.js';
import type { Run } from '../core/run.js';
import { loadReportData } from '../protocols/composed.js';
import { measure } from '../report/core.js';
import type { CoreReport, Report } from '../report/types.js';
import { type Store, withStore } from '../store/store.js';
import { type Contents, contentsOfRun, isWithheld } from './contents.js';
import { differences } from './differences.js';
import { Folder } from './folder.js';
import { REPORT_FILE, RUN_FILE } from './layout.js';
import { load, reportOnLoaded } from './load.js';
import { pagesOf } from './pages.js';
import { readBundle } from './read.js';
import { exchangeToWrite } from './shapes.js';
import { jsonText, Target } from './target.js';
import { withheld } from './withhold.js';

async function writeEvidence(contents: Contents, target: Target): Promise<void> {
  const { run, sets, scorings } = contents;
  await target.write(RUN_FILE, [jsonText({ run, sets, scorings })]);
  for (const { version } of sets) await target.table(`queries/${version}`, contents.queries(version));
  for (const scoring of scorings) await target.table(`trials/${scoring.number}`, contents.trials(scoring));
  await target.table('exchanges', contents.exchanges(), exchangeToWrite);
  await target.table('unanswered', contents.intents());
  await target.table('judgments', contents.judgments());
  await target.table('events', contents.events());
}

/** Made from the written files in a store of their own, so it is the report that a reader will get. */
async function reportOfFiles(target: Target, decision: Decision): Promise<Report> {
  await target.writeManifest();
  const bundle = await readBundle(await Folder.open(target.staging));
  return withStore(join(target.staging, '.store'), { create: true }, (scratch) =>
    scratch.allOrNothing(async (inside) => {
      await load(bundle, inside);
      return reportOnLoaded(bundle, inside, decision);
    }),
  );
}

function figuresOf({ providers, pairs, verdicts }: CoreReport): unknown {
  return {
    providers: providers.map(({ trials, metrics }) => ({ trials, metrics })),
    pairs,
    verdicts: verdicts.map(({ change, ...rest }) => ({ ...rest, difference: change?.difference })),
  };
}

async function requireSameFigures(store: Store, run: Run, report: Report): Promise<void> {
  const full = (await measure(await loadReportData(store, run)))(report.decision);
  const [changed] = differences(figuresOf(full), figuresOf(report), { additions: true });
  if (changed)
    throw new InputError(
      `Withholding the texts of run ${run.id} would change a figure (${changed.path}), so nothing was written.`,
    );
}

/** Writes a run into a folder that is new, empty or an earlier bundle. Gives whether its texts are withheld. */
export async function exportBundle(
  store: Store,
  run: Run,
  root: string,
  { withhold = false, decision = DEFAULT_DECISION } = {},
): Promise<boolean> {
  try {
    return await store.exclusively(run.id, async () => {
      const all = await contentsOfRun(store, run);
      const contents = withhold ? withheld(all) : all;
      const target = await Target.open(root);
      try {
        await writeEvidence(contents, target);
        const report = await reportOfFiles(target, decision);
        if (withhold) await requireSameFigures(store, run, report);
        await target.write(REPORT_FILE, [jsonText(report)]);
        for (const [file, text] of pagesOf(contents, report)) await target.write(file, [text]);
        await target.finish();
      } finally {
        await target.discard();
      }
      return isWithheld(contents);
    });
  } catch (error) {
    if (codeOf(error) === 'EEXIST') throw new InputError({ file: root, message: 'This is a file. Name a folder.' });
    throw blamingFile(root, error);
  }
}
