import { Hono } from 'hono';
import * as z from 'zod';
import type { Flip } from '../../features/history/changes.js';
import { diffSections } from '../../features/history/diff/sections.js';
import { compare } from '../../features/history/gate/compare.js';
import { type Gate, gateLines } from '../../features/history/gate/gate.js';
import type { Section } from '../../render/document.js';
import { type Env, parametersOf, withPalette } from '../context.js';

/** For each provider, of the lost queries and of the gained. */
const MOST_FLIPS = 50;

export interface ChangesReply {
  /** The store's other runs, newest first. */
  others: { id: string; createdAt: string }[];
  gate: Gate & { lines: string[] };
  /** Null if no run was named, and no earlier one shares a provider. */
  diff: { base: string; sections: Section[]; flips: (Flip & { provider: string })[]; flipped: number } | null;
}

export const changeRoutes = new Hono<Env>().get('/', async (context) => {
  const { store, snapshots, run } = context.var;
  const { base: named } = parametersOf(context, z.object({ base: z.string().max(200).optional() }));
  const base = named === undefined ? undefined : await snapshots.of(await store.runs.find(named));
  const diff = await compare((await snapshots.of(run)).data, base?.data);
  const others = (await store.runs.list()).flatMap(({ id, createdAt }) => (id === run.id ? [] : { id, createdAt }));
  const gate = { ...diff.gate, lines: gateLines(diff.gate) };
  if (!diff.base) return withPalette<ChangesReply>(context, { others, gate, diff: null });

  const lists = diff.providers.flatMap(({ name, score }) =>
    [score?.lost ?? [], score?.gained ?? []].map((flips) => flips.map((flip) => ({ ...flip, provider: name }))),
  );
  const shown = {
    base: diff.base.id,
    sections: diffSections(diff).filter(({ id }) => id !== 'diff-flips'),
    flips: lists.flatMap((flips) => flips.slice(0, MOST_FLIPS)),
    flipped: lists.flat().length,
  };
  return withPalette<ChangesReply>(context, { others, gate, diff: shown });
});
