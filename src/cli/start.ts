import type { PreparedOptions } from '../run/options.js';
import type { AttendFlags } from './attend.js';

/** Starts a run as the command line asks: here or on workers, and after any cards that it needs. */
export async function startAttended(
  given: PreparedOptions,
  flags: AttendFlags & { distributed?: boolean },
): Promise<void> {
  if (!flags.dryRun && !flags.distributed) (await import('../http/client.js')).httpThread();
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
