import { type Command, InvalidArgumentError } from 'commander';
import { decisionOf } from '../decision.js';
import { storeOf } from '../options.js';
import { say } from '../output.js';
import { DEMO } from './demo.js';

interface Flags {
  port: number;
  host: string;
  log?: boolean;
  demo?: boolean;
}

function portNumber(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError('Give a number from 0 to 65535.');
  return Number(text);
}

export function addServe(program: Command): void {
  program
    .command('serve')
    .description('open the web app: reports, every result side by side, and blind grading')
    .option('--port <number>', '0 takes any free port', portNumber, 4747)
    .option('--host <address>', 'any but a loopback address needs a token in SEARCHPROOF_TOKEN', '127.0.0.1')
    .option('--log', 'log each request to stderr as JSON (always on with a token)')
    .option('--demo', "decide by the demo's settings")
    .action(async ({ port, host, log, demo }: Flags, command: Command) => {
      const { serve } = await import('../../server/serve.js');
      const { findDecision } = await import('../../config/config.js');
      const token = process.env.SEARCHPROOF_TOKEN || undefined;
      const logRequests = log === true || token !== undefined;
      const serving = await serve({
        store: await storeOf(command),
        decision: await (demo ? findDecision({ config: DEMO }) : decisionOf(command)),
        host,
        port,
        token,
        logRequests,
        writeLog: (line) => process.stderr.write(line),
      });
      const stopped = new Promise((resolve) => process.once('SIGINT', resolve).once('SIGTERM', resolve));
      process.stdout.write(`${serving.url}\n`);
      if (!logRequests) say('Open that address in a browser. Ctrl-C stops the server.');
      await stopped;
      await serving.close();
    });
}
