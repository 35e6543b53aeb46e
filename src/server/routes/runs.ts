import { Hono } from 'hono';
import * as z from 'zod';
import { paletteOf, type ReportPage, reportPage } from '../../render/html/page-data.js';
import { renderReport } from '../../render/render.js';
import { listRuns, type RunListing } from '../../report/listing.js';
import { type Env, parametersOf } from '../context.js';
import { progressOf, type RunProgress } from '../explore/progress.js';

export interface RunsReply {
  palette: string[];
  runs: RunListing[];
}

export interface ReportReply extends ReportPage {
  palette: string[];
  /** Further fields of the queries that the report could be sliced by. */
  fields: string[];
}

export type ProgressReply = RunProgress;

const slicing = z.object({ by: z.string().max(200).optional() });

export const listRoutes = new Hono<Env>().get('/', async (context) => {
  const { store } = context.var;
  return context.json({ palette: await paletteOf(store), runs: await listRuns(store) } satisfies RunsReply);
});

export const runRoutes = new Hono<Env>()
  .get('/progress', async (context) => context.json(await progressOf(context.var.store, context.var.run)))
  .get('/report', async (context) => {
    const { store, snapshots, run } = context.var;
    const snapshot = await snapshots.of(run);
    const page = reportPage(await snapshot.report(parametersOf(context, slicing).by), snapshot.data);
    const reply: ReportReply = { ...page, palette: await paletteOf(store), fields: snapshot.fields };
    return context.json<object>(reply);
  })
  .get('/report.html', async (context) => {
    const { snapshots, run } = context.var;
    const snapshot = await snapshots.of(run);
    const report = await snapshot.report(parametersOf(context, slicing).by);
    context.header('content-disposition', `attachment; filename="searchproof-${encodeURIComponent(run.id)}.html"`);
    return context.html(await renderReport(report, 'html', undefined, snapshot.data));
  });
