// Preloaded into a measured process, to report its peak memory.
import { writeSync } from 'node:fs';
import { isMainThread } from 'node:worker_threads';

if (isMainThread) process.on('exit', () => writeSync(2, `\npeak_kb=${process.resourceUsage().maxRSS}\n`));
