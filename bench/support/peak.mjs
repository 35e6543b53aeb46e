// Preloaded into a measured process, to report its peak memory. At SIGUSR2 it reports, and is killed on the spot.
import { writeSync } from 'node:fs';
import { isMainThread } from 'node:worker_threads';

const report = () => writeSync(2, `\npeak_kb=${process.resourceUsage().maxRSS}\n`);

if (isMainThread) {
  process.on('exit', report);
  process.on('SIGUSR2', () => {
    report();
    process.kill(process.pid, 'SIGKILL');
  });
}
