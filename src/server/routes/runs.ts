import { type Context, Hono } from 'hono';
import * as z from 'zod';
import { decisionSchema, decisionWith, requireCurrent } from '../../config/decision.js';
import type { Run } from '../../core/run.js';
import { sectionsOf } from '../../protocols/composed.js';
import { renderReport } from '../../protocols/render.js';
import { type ReportPage, reportPage } from '../../render/html/page-data.js';
import { listRuns, type RunListing } from '../../report/listing.js';
import type { Report } from '../../report/types.js';
import { sum } from '../../stats/describe.js';
import { type Env, parametersOf, withPalette } from '../context.js';
import { picksOf } from '../explore/picks.js';
import { progressOf, type RunProgress } from '../explore/progress.js';
import type { Snapshot } from '../snapshots.js';

export interface RunsReply {
  runs: (RunListing & Pick<RunProgress, 'status' | 'troubles' | 'revision'> & { failed: number })[];
}

export interface ReportReply extends ReportPage {
  /** Further fields of the queries that the report could be sliced by. */
  fields: string[];
}

/** Every page of a run asks for this, the grading page too, so it names no provider. */
export interface StateReply {
  complete: boolean;
  /** Differs once anything that a page shows of a finished run may have changed. */
  revision: string;
  /** The run's whole id, by whichever name it was asked for. */
  id: string;
  /** The store's latest run, if that is another. */
  newer: Pick<Run, 'id' | 'createdAt'> | null;
}

const text = z.string().max(200).optional();
const reading = z.object({
  by: text,
  ...Object.fromEntries(Object.keys(decisionSchema.shape).map((name) => [name, text])),
});

/** The report that the query string asks for: its slicing, and its values over the server's `decision` settings. */
async function reportAsked(context: Context<Env>): Promise<{ report: Report; snapshot: Snapshot }> {
  const { snapshots, run } = context.var;
  const snapshot = await snapshots.of(run);
  const { by, ...given } = parametersOf(context, reading);
  const decision = decisionWith(snapshots.decision, given);
  // The settings' own `current` need not be in every run of the store.
  if ('current' in given) requireCurrent(decision, snapshot.data.providers);
  return { report: await snapshot.report(by, decision), snapshot };
}

async function download(context: Context<Env>, format: 'html' | 'memo'): Promise<Response> {
  const { report, snapshot } = await reportAsked(context);
  const name = `searchproof-${format === 'memo' ? 'memo-' : ''}${encodeURIComponent(context.var.run.id)}.html`;
  context.header('content-disposition', `attachment; filename="${name}"`);
  return context.html(await renderReport(report, format, undefined, snapshot.data));
}

export const listRoutes = new Hono<Env>().get('/', async (context) => {
  const { store } = context.var;
  const runs: RunsReply['runs'] = [];
  const labels = await store.explore.humanLabels();
  for (const listing of await listRuns(store)) {
    const run = await store.runs.get(listing.id);
    if (!run) continue;
    const { status, troubles, providers, revision } = await progressOf(store, run);
    const failed = sum(providers.map(({ errors }) => errors));
    runs.push({ ...listing, status, troubles, failed, revision: `${revision} ${labels}` });
  }
  return withPalette<RunsReply>(context, { runs });
});

export const runRoutes = new Hono<Env>()
  .get('/progress', async (context) => withPalette(context, await progressOf(context.var.store, context.var.run)))
  .get('/picks', async ({ var: { store, run, snapshots }, json }) =>
    json(await picksOf(store, run, snapshots.decision)),
  )
  .get('/state', async (context) => {
    const { store, run } = context.var;
    const [{ id, createdAt }, scoring] = [await store.runs.find(), await store.runs.latestScoring(run.id)];
    return context.json({
      complete: scoring.complete,
      revision: `${await store.explore.revision(run.id, scoring.id)} ${await store.explore.humanLabels()}`,
      id: run.id,
      newer: id === run.id ? null : { id, createdAt },
    } satisfies StateReply);
  })
  .get('/report', async (context) => {
    const { report, snapshot } = await reportAsked(context);
    const page = reportPage(report, sectionsOf(report), snapshot.data);
    return withPalette<ReportReply>(context, { ...page, fields: snapshot.fields });
  })
  .get('/report.html', (context) => download(context, 'html'))
  .get('/memo.html', (context) => download(context, 'memo'));
