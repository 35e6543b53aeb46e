import { InputError } from '../core/errors.js';
import { digest } from '../core/json.js';
import { withStore } from '../store/store.js';
import { type Contents, contentsOfRun, isWithheld, latestOf } from './contents.js';
import { Folder } from './folder.js';
import { Damaged } from './layout.js';
import { load, reportOnLoaded } from './load.js';
import { readBundle } from './read.js';
import { exchangeToWrite } from './shapes.js';
import { withheld } from './withhold.js';

export interface Imported {
  runId: string;
  /** False if the store already had it. */
  added: boolean;
  complete: boolean;
  withheld: boolean;
}

/** A hash of each thing that stays as it is when the run goes on. */
async function* lastingParts(contents: Contents): AsyncGenerator<string> {
  yield digest([contents.run.createdAt, contents.run.design]);
  for (const scoring of contents.scorings) {
    yield digest([scoring.id, scoring.series, scoring.method]);
    if (!scoring.complete) continue;
    yield digest(scoring);
    for await (const trial of contents.trials(scoring)) yield digest([scoring.id, trial]);
  }
  for await (const exchange of contents.exchanges()) yield digest(exchangeToWrite(exchange));
  for await (const judgment of contents.judgments()) yield digest(judgment);
  for await (const event of contents.events()) yield digest(event);
}

async function holdsAll(stored: Contents, bundle: Contents): Promise<boolean> {
  const held = new Set<string>();
  for await (const part of lastingParts(isWithheld(bundle) ? withheld(stored) : stored)) held.add(part);
  for await (const part of lastingParts(bundle)) if (!held.has(part)) return false;
  return true;
}

/** Adds a bundle's run to the store at `location`, whole or not at all. It changes nothing that the store holds. */
export async function importBundle(root: string, location: string): Promise<Imported> {
  const folder = await Folder.open(root);
  const faults = await folder.hashFaults();
  if (faults.length > 0) throw new Damaged([...faults.slice(0, 20), { message: 'Nothing was imported.' }]);
  const bundle = await readBundle(folder);
  const runId = bundle.run.id;
  const facts = { runId, complete: latestOf(bundle).complete, withheld: isWithheld(bundle) };

  return withStore(location, { create: true }, (store) =>
    store.exclusively(runId, async () => {
      const known = await store.runs.get(runId);
      if (known) {
        if (await holdsAll(await contentsOfRun(store, known), bundle)) return { ...facts, added: false };
        throw new InputError(
          `This store has a run ${runId} that differs from the bundle's or lacks a part of it, so nothing was imported. Use another --store.`,
        );
      }
      await store.allOrNothing(async (inside) => {
        await load(bundle, inside);
        await inside.runs.note(runId, 'imported');
        await reportOnLoaded(bundle, inside);
      });
      return { ...facts, added: true };
    }),
  );
}
