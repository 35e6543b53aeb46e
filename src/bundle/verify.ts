import * as z from 'zod';
import { decisionSchema } from '../config/decision.js';
import { describeProblem, InputError, type Problem } from '../core/errors.js';
import { VERSION } from '../core/package.js';
import { count, listOf, shorten } from '../core/words.js';
import type { Report } from '../report/types.js';
import { IN_MEMORY } from '../store/sqlite.js';
import { withStore } from '../store/store.js';
import { isWithheld } from './contents.js';
import { Corrected } from './corrected.js';
import { describeDifference, differences } from './differences.js';
import type { Findings } from './findings.js';
import { Folder } from './folder.js';
import { Damaged, LACKING, REPORT_FILE, RUN_FILE } from './layout.js';
import { load, reportOnLoaded } from './load.js';
import { pagesOf, WITHHELD_NOTICE } from './pages.js';
import { type Bundle, readBundle } from './read.js';
import { checkTrials } from './trials.js';

const NO_SIGNATURE =
  'That the exchanges are what was really sent and received, and when, and the prices: no vendor signs its replies.';

/** The parts of a report that are sentences. */
const WORDING = /^(warnings|trust)\b|\.(reason|evidence)$/;

function pageFault(file: string, stated: string | undefined, derived: string): Problem[] {
  if (stated === derived) return [];
  if (stated === undefined) return [{ file, message: LACKING }];
  const [given, due] = [stated.split('\n'), derived.split('\n')];
  const found = due.findIndex((line, index) => line !== given[index]);
  const at = found < 0 ? due.length - 1 : found;
  return [{ file, line: at + 1, message: `This line should read "${shorten(due[at] ?? '', 200)}".` }];
}

async function checkPages(
  folder: Folder,
  bundle: Bundle,
  report: Report,
  older: boolean,
  findings: Findings,
): Promise<void> {
  for (const [file, text] of pagesOf(bundle, report)) {
    const faults = pageFault(file, await folder.text(file), text);
    if (!older || file.startsWith('prompts/')) findings.faults.push(...faults);
    else if (faults.length > 0)
      findings.unverified.push(
        `${file}, which another version of searchproof wrote and this one writes differently. Go by ${REPORT_FILE}.`,
      );
  }
  for (const file of folder.unread().filter((name) => name in folder.manifest.files))
    findings.faults.push({ file, message: 'No export writes this file.' });
}

async function recompute(folder: Folder, findings: Findings): Promise<void> {
  const bundle = await readBundle(folder);
  const writers = new Set([
    folder.manifest.searchproof,
    ...bundle.scorings.map(({ versions }) => versions.searchproof),
  ]);
  writers.delete(VERSION);
  const stated = await folder.json(REPORT_FILE, z.record(z.string(), z.unknown()));
  const corrected = new Corrected(folder.manifest, bundle, stated);
  const older = folder.manifest.searchproof !== VERSION || corrected.sinceReport.length > 0;
  const leeway = { additions: writers.size > 0 || corrected.sinceScoring.length > 0, corrected };
  if (writers.size > 0)
    findings.unverified.push(
      `It was made with searchproof ${listOf([...writers])}, and this is ${VERSION}. Figures that it lacks are passed over. If one differs, verify with that version.`,
    );
  else if (older)
    findings.unverified.push('It was made before some rules were corrected. Figures that it lacks are passed over.');
  await withStore(IN_MEMORY, { create: true }, async (store) => {
    await load(bundle, store);
    // First, since a replay can add to the store.
    const report = await reportOnLoaded(bundle, store, decisionSchema.safeParse(stated.decision).data);
    if (isWithheld(bundle)) findings.unverified.push(WITHHELD_NOTICE);
    else {
      await checkTrials(bundle, store, leeway, findings).catch((error: unknown) => {
        if (!(error instanceof InputError || error instanceof TypeError || error instanceof RangeError)) throw error;
        findings.faults.push({ file: RUN_FILE, message: `The run cannot be replayed as described: ${error.message}` });
      });
    }
    const reworded = new Set<string>();
    for (const difference of differences(stated, report, { additions: older })) {
      if (corrected.inReport(difference, report) || (older && difference.stated === undefined)) continue;
      const message = describeDifference(difference, 'the trials give');
      if (older && WORDING.test(difference.path)) reworded.add(difference.path.replace(/\W.*/, ''));
      else findings.faults.push({ file: REPORT_FILE, message });
    }
    if (reworded.size > 0)
      findings.unverified.push(
        `The sentences under ${listOf([...reworded])} in ${REPORT_FILE}, which this version words differently.`,
      );
    findings.recomputed.push('Every figure, test and verdict of the report, from the trials.');
    await checkPages(folder, bundle, report, older, findings);
  });
  findings.corrected = corrected.found;
}

/**
 * Checks a bundle's hashes and works its figures out again. It makes no request, and leaves no file behind.
 * @throws InputError if this is no bundle, or none that this version can read.
 */
export async function verifyBundle(root: string): Promise<Findings> {
  const findings: Findings = { faults: [], corrected: [], recomputed: [], unverified: [] };
  try {
    const folder = await Folder.open(root);
    findings.faults.push(...(await folder.hashFaults()));
    findings.recomputed.push(`The hashes of ${count(folder.sizes.size - 1, 'file')}.`);
    await recompute(folder, findings);
    findings.unverified.push(NO_SIGNATURE);
  } catch (error) {
    if (!(error instanceof Damaged)) throw error;
    findings.faults.push(...error.problems);
    findings.unverified.push('The figures, since the bundle could not be read to its end.');
  }
  // A missing file is met twice: in the manifest, and where it is read.
  const distinct = new Map(findings.faults.map((fault) => [describeProblem(fault), fault]));
  return { ...findings, faults: [...distinct.values()] };
}
