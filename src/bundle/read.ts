import type { z } from 'zod';
import { WITHHELD_SET } from '../core/query.js';
import type { Scoring } from '../core/run.js';
import { scoredIds } from '../core/run.js';
import { intent, judgment, query } from '../core/stored.js';
import { keyOf, type TrialKey } from '../core/trial.js';
import { grouped } from '../core/words.js';
import { versionOf } from '../queries/version.js';
import { type Contents, collect, isWithheld, latestOf } from './contents.js';
import type { Folder, Place } from './folder.js';
import { Damaged, MOST, partName, RUN_FILE } from './layout.js';
import { eventShape, exchangeAsRead, exchangeShape, type Head, headShape } from './shapes.js';
import { trialShape } from './trial-shape.js';

export interface Bundle extends Contents {
  /** Where a row stood when it was read: by its id, or for a trial by its key. */
  placeOf(table: string, id: string): Place;
}

const repeats = (values: unknown[]): boolean => new Set(values).size < values.length;

function faultOfHead(head: Head): string | undefined {
  const { run, sets, scorings } = head;
  const { queryIds, regions, repeats: passes } = run.design;
  const [used, given] = [new Set(scorings.map(({ setVersion }) => setVersion)), sets.map(({ version }) => version)];
  if (scorings.some(({ runId }) => runId !== run.id)) return 'A scoring belongs to another run.';
  if (scorings.some(({ number }, at) => number !== at + 1)) return 'The scorings are not numbered 1, 2, 3 and so on.';
  if (used.size !== given.length || repeats(given) || given.some((version) => !used.has(version)))
    return 'The query sets are not those that the scorings use.';
  if (isWithheld(head) && !given.every((version) => version.endsWith(WITHHELD_SET)))
    return 'Only some of the query sets are withheld.';
  const ends = run.design.extensions?.map(({ after }) => after) ?? [];
  const mayEnd = (through: number): boolean => ends.includes(through) || through <= (run.design.tuning?.raced ?? -1);
  if (!run.design.stopWhenDecided && scorings.some(({ stops }) => stops.some(({ through }) => !mayEnd(through))))
    return 'A provider was stopped early, in a run that does not stop early.';
  const names = scorings.map(({ providers }) => providers.map(({ name }) => name));
  if ([queryIds, regions, scorings.map(({ id }) => id), ...names].some(repeats))
    return 'A query, a region, a scoring or a provider is listed twice.';
  if (names.some(({ length }) => queryIds.length * regions.length * passes * length > MOST.trials))
    return `The run has more than ${grouped(MOST.trials)} trials.`;
  return undefined;
}

/** A folder's contents, each row checked as it is read. @throws Damaged */
export async function readBundle(folder: Folder): Promise<Bundle> {
  const head = await folder.json(RUN_FILE, headShape);
  const message = faultOfHead(head);
  if (message) throw new Damaged({ file: RUN_FILE, message });
  const { id: runId, design } = head.run;
  const asked = new Set(design.queryIds);
  const places = new Map<string, Map<string, Place>>();

  async function* table<T>(
    name: string,
    shape: z.ZodType<T>,
    belongs: (row: T) => boolean,
    idOf?: (row: T) => string,
  ): AsyncGenerator<T> {
    const seen = new Map<string, Place>();
    places.set(name, seen);
    for await (const [row, place] of folder.rows(name, shape)) {
      if (!belongs(row))
        throw new Damaged({ ...place, message: `This is no part of the run that ${RUN_FILE} describes.` });
      if (idOf && seen.size === seen.set(idOf(row), place).size)
        throw new Damaged({ ...place, message: 'This repeats an earlier line.' });
      yield row;
    }
  }
  const byId = ({ id }: { id: string }): string => id;
  const ofRun = (row: { runId: string }): boolean => row.runId === runId;
  const isTrial = ({ providers }: Scoring, { queryId, provider, repeat, region }: TrialKey): boolean =>
    asked.has(queryId) &&
    repeat < design.repeats &&
    design.regions.includes(region) &&
    providers.some(({ name }) => name === provider);
  const latest = latestOf(head);
  const isCall = (row: TrialKey & { runId: string }): boolean => ofRun(row) && (!row.provider || isTrial(latest, row));

  return {
    run: head.run,
    sets: head.sets,
    scorings: head.scorings,
    placeOf: (name, id) => places.get(name)?.get(id) ?? { file: partName(name, 1) },
    async *queries(version) {
      const name = `queries/${version}`;
      const queries = await collect(table(name, query, () => true, byId));
      const due = head.scorings.flatMap((scoring) =>
        scoring.setVersion === version ? scoredIds(design, scoring) : [],
      );
      const [file, lacking] = [partName(name, 1), due.find((id) => !places.get(name)?.has(id))];
      if (lacking !== undefined) throw new Damaged({ file, message: `Query "${lacking}" was asked, and is not here.` });
      if (!isWithheld(head) && versionOf(queries) !== version)
        throw new Damaged({ file, message: `These queries were altered: they are not version ${version} of the set.` });
      yield* queries;
    },
    trials: (scoring) => table(`trials/${scoring.number}`, trialShape, (row) => isTrial(scoring, row), keyOf),
    async *exchanges() {
      for await (const row of table('exchanges', exchangeShape, isCall, byId)) yield exchangeAsRead(row);
    },
    intents: () => table('unanswered', intent, isCall, byId),
    judgments: () => table('judgments', judgment, (row) => ofRun(row) || row.source === 'person', byId),
    events: () => table('events', eventShape, ofRun),
  };
}
