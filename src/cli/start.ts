import type { Command } from 'commander';
import type { RunOptions } from '../run/options.js';
import type { AttendFlags } from './attend.js';
import { decisionOf } from './decision.js';
import { placeOf } from './options.js';

type Flags = AttendFlags & RunOptions & { distributed?: boolean };

/** The action of `run` and `tune`: starts a run here or on workers, after any cards that it needs. */
export async function startAttended(queries: string | undefined, flags: Flags, command: Command): Promise<void> {
  const tune = command.name() === 'tune';
  if (!flags.dryRun && !flags.distributed) (await import('../http/client.js')).httpThread();
  const given = { ...flags, ...placeOf(command), queries, decision: await decisionOf(command), tune };
  const [{ attendRun }, { cardsFirst }, { run }] = await Promise.all([
    import('./attend.js'),
    import('./cards-first.js'),
    import('../run/run.js'),
  ]);
  const options = await cardsFirst(given, flags);
  const start = flags.distributed ? (await import('../cluster/venue.js')).runDistributed : run;
  if (options)
    await attendRun({ ...flags, config: given.config, store: given.store }, (controls) =>
      start({ ...options, ...controls }),
    );
}
