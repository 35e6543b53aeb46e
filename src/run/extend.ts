import { InputError } from '../core/errors.js';
import type { QuerySet } from '../core/query.js';
import type { EarlyStop, Run, Scoring, Warning } from '../core/run.js';
import { count, grouped } from '../core/words.js';
import { selectQueries } from '../queries/select.js';
import type { RunOptions } from './options.js';

/**
 * The run with further rows of `set` after its own: up to `limit` in all, or with no limit every new row, unless the
 * run is a sample. `before` is the set as the run last knew it.
 */
export function extended(
  run: Run,
  before: QuerySet,
  set: QuerySet,
  { limit, where: given = [] }: RunOptions,
  now: Date,
): { run: Run; warnings: Warning[] } {
  const { design } = run;
  const { queryIds, leftOut: was, extensions = [] } = design;
  const unchanged = (...messages: string[]) => ({
    run,
    warnings: messages.map((message) => ({ code: 'not_extended', message })),
  });
  if (limit !== undefined && limit < queryIds.length)
    throw new InputError(
      `Run ${run.id} has asked ${count(queryIds.length, 'query', 'queries')}, so --limit cannot be ${limit}. It counts those too.`,
    );
  const where = given.length > 0 ? given : design.where;
  const known = new Set(before.queries.map(({ id }) => id));
  const isPart = was.sampled + was.filtered > 0;
  if (isPart && limit === undefined && given.length === 0 && set.queries.every(({ id }) => known.has(id)))
    return unchanged();
  if (limit === undefined && was.sampled > 0)
    return unchanged(
      `Run ${run.id} asks a sample of ${set.source}. To add queries, give a --limit above ${queryIds.length}.`,
    );
  if (!where && was.filtered > 0)
    return unchanged(
      `Run ${run.id} was made with --where, and did not keep the condition. To add queries, give it again.`,
    );

  const asked = new Set(queryIds);
  const { queries, leftOut } = selectQueries(set.queries, {
    seed: design.seed,
    today: now.toISOString().slice(0, 10),
    where,
  });
  const unasked = queries.map(({ id }) => id).filter((id) => !asked.has(id));
  const added = unasked.slice(0, limit === undefined ? undefined : limit - asked.size);
  const total = asked.size + added.length;
  const { warnings } =
    limit !== undefined && total < limit
      ? unchanged(
          `${set.source} has only ${count(total, 'query', 'queries')} to ask, not ${grouped(limit)}. Add rows to it, or name a file that has more.`,
        )
      : unchanged();
  if (added.length === 0) return { run, warnings };
  const grown = {
    queryIds: [...queryIds, ...added],
    leftOut: { ...leftOut, sampled: unasked.length - added.length },
    where,
    extensions: [...extensions, { at: now.toISOString(), after: asked.size }],
  };
  return { run: { ...run, design: { ...design, ...grown } }, warnings };
}

/** The scoring of a run that had `asked` queries, in which these providers are not asked those that came after. */
export function sparing(scoring: Scoring, providers: readonly { name: string }[], asked: number): Scoring {
  const stops = providers.flatMap(({ name }): EarlyStop[] =>
    scoring.stops.some(({ provider, until }) => provider === name && until === undefined)
      ? []
      : [{ provider: name, behind: null, after: asked, through: asked }],
  );
  return { ...scoring, stops: [...scoring.stops, ...stops] };
}
