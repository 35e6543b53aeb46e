import { Hono } from 'hono';
import * as z from 'zod';
import type { Flip } from '../../features/history/changes.js';
import { diffData, previousRun } from '../../features/history/diff/diff.js';
import { diffSections } from '../../features/history/diff/sections.js';
import type { Section } from '../../render/document.js';
import { paletteOf } from '../../render/html/page-data.js';
import { type Env, parametersOf } from '../context.js';

/** For each provider, of the lost queries and of the gained. */
const MOST_FLIPS = 50;

export interface ChangesReply {
  palette: string[];
  /** The store's other runs, newest first. */
  others: { id: string; createdAt: string }[];
  /** Null if no run was named, and the series has no earlier one. */
  diff: { base: string; sections: Section[]; flips: (Flip & { provider: string })[]; flipped: number } | null;
}

export const changeRoutes = new Hono<Env>().get('/', async (context) => {
  const { store, snapshots, run } = context.var;
  const { base: named } = parametersOf(context, z.object({ base: z.string().max(200).optional() }));
  const base = named === undefined ? await previousRun(store, run) : await store.runs.find(named);
  const others = (await store.runs.list()).flatMap(({ id, createdAt }) => (id === run.id ? [] : { id, createdAt }));
  const reply: ChangesReply = { palette: await paletteOf(store), others, diff: null };
  if (!base) return context.json(reply);

  const diff = diffData((await snapshots.of(base)).data, (await snapshots.of(run)).data);
  const lists = diff.providers.flatMap(({ name, score }) =>
    [score?.lost ?? [], score?.gained ?? []].map((flips) => flips.map((flip) => ({ ...flip, provider: name }))),
  );
  reply.diff = {
    base: base.id,
    sections: diffSections(diff).filter(({ id }) => id !== 'diff-flips'),
    flips: lists.flatMap((flips) => flips.slice(0, MOST_FLIPS)),
    flipped: lists.flat().length,
  };
  return context.json(reply);
});
