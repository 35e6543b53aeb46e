import type { Command } from 'commander';
import { EXIT } from '../exit.js';
import { placeOf, positiveInteger } from '../options.js';

interface Flags {
  region?: string;
  concurrency: number;
  healthPort?: number;
}

export function addWorker(program: Command): void {
  program
    .command('worker')
    .description('do the trials of distributed and scheduled runs; needs a Postgres store')
    .option('--region <name>', 'also take the trials that must be made from this region')
    .option('--concurrency <n>', 'trials to work on at once', positiveInteger, 32)
    .option('--health-port <port>', 'answer GET /healthz on this port of 127.0.0.1', positiveInteger)
    .action(async ({ region, concurrency, healthPort }: Flags, command: Command) => {
      const { work } = await import('../../cluster/worker.js');
      const { serveHealth } = await import('../../cluster/health.js');
      const draining = new AbortController();
      const drain = (): void => (draining.signal.aborted ? process.exit(EXIT.interrupted) : draining.abort());
      process.on('SIGTERM', drain).on('SIGINT', drain);
      await work({
        ...placeOf(command),
        region,
        concurrency,
        signal: draining.signal,
        log: (level, event, fields) =>
          console.error(JSON.stringify({ time: new Date().toISOString(), level, event, ...fields })),
        onReady: (healthy) =>
          healthPort === undefined ? undefined : serveHealth(healthPort, healthy, draining.signal),
      });
    });
}
