import { readFile } from 'node:fs/promises';
import { basename, resolve } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import * as z from 'zod';
import { type Config, requireVariables } from '../../../config/config.js';
import { InputError } from '../../../core/errors.js';
import { digest, isObject, parseJson } from '../../../core/json.js';
import { count, shorten } from '../../../core/words.js';
import { redactorFor } from '../../../engine/providers.js';
import type { AgentKind, Task } from '../kind.js';
import type { Offers } from '../offers.js';
import { actOwn, type OwnAnswer, ownAnswer, ownKind } from '../own.js';
import type { CommandSettings } from '../settings.js';
import { TOOLS } from '../tools/tools.js';
import { surroundingsOf } from './environment.js';
import { requireProven } from './probation.js';
import { runProcess } from './process.js';
import { serveTools } from './server.js';

const LONGEST_ANSWER = 100_000;
const STDERR_SHOWN = 1000;
/** Other files among the arguments may be its logs, whose growth must not start a new run. */
const CODE_FILE = /\.(py|[cm]?[jt]s|rb|sh|php|pl|lua|r|go|java|jar|kts|exs)$/i;

/** A figure that cannot be read is unknown, and takes nothing from the answer. */
const lastLine = z.object({
  answer: z
    .unknown()
    .transform((answer) => (typeof answer === 'string' ? answer : answer === null ? '' : JSON.stringify(answer))),
  usd: ownAnswer.shape.usd.catch(null),
  tokens: ownAnswer.shape.tokens.catch(null),
});

function answerIn(output: string): OwnAnswer {
  const json = parseJson(output.slice(output.lastIndexOf('\n') + 1));
  return isObject(json) && 'answer' in json ? lastLine.parse(json) : { answer: output };
}

async function attempt(
  { command, timeout_seconds }: CommandSettings,
  { trial, terms }: Task,
  offers: Offers,
): Promise<OwnAnswer> {
  const { config } = trial.session;
  const { env, redact } = surroundingsOf(trial.session);
  // The clock stands while a tool works, so a slow provider cannot make the agent hang.
  const seconds = timeout_seconds ?? 10 * config.settings.timeout_seconds;
  const hung = `timed out: it neither called a tool nor ended for ${count(seconds, 'second')}`;
  const timer = setTimeout(() => offers.inFlight === 0 && offers.end(new Error(hung)), seconds * 1000);
  offers.onSettled = () => timer.refresh();
  const ended = await serveTools(offers.list, (address) => {
    const urls = TOOLS.map(({ name }) => [`${name}_url`, terms.tools.includes(name) ? address + name : null]);
    const line = {
      query: trial.query.query,
      max_tool_calls: terms.max_tool_calls,
      ...Object.fromEntries(urls),
      mcp_url: `${address}mcp`,
    };
    return runProcess({
      command,
      folder: config.folder,
      env,
      input: `${JSON.stringify(line)}\n`,
      signal: offers.signal,
    });
  }).finally(() => clearTimeout(timer));

  const given = answerIn(ended.stdout.trim());
  const stderr = stripVTControlCharacters(redact(ended.stderr)).trim().slice(-STDERR_SHOWN);
  const explained = (fault: string): string =>
    `Your agent ${fault}. ${stderr ? `The end of its stderr: ${stderr}` : 'It wrote nothing to stderr.'}`;
  if (ended.fault) throw new Error(explained(ended.fault));
  if (given.answer.length > LONGEST_ANSWER)
    throw new Error(explained(`printed an answer of more than ${count(LONGEST_ANSWER, 'character')}`));
  return given.answer.trim() === '' ? { ...given, fault: explained('printed no answer') } : given;
}

/** A hash of the command and of the code that it names. @throws InputError if its program is not there. */
async function identify(config: Config, command: string[]): Promise<string> {
  const { folder, env, locate } = config;
  requireVariables(config, ['agent']);
  const [program = ''] = command;
  const isPath = program.includes('/');
  const { default: which } = await import('which');
  if (!(await which(isPath ? resolve(folder, program) : program, { path: env.PATH, nothrow: true }))) {
    const fix = /\s/.test(program)
      ? 'Give each word its own place, as in [python3, agent.py].'
      : 'Install it, or give its path from the folder of the settings.';
    throw new InputError(
      locate(['agent', 'command'], `Your agent's program "${program}" was not found, or cannot be run.`, fix),
    );
  }
  const files = command.filter((word, at) => CODE_FILE.test(word) || (at === 0 && /^\.\/[^/]+$/.test(word)));
  const code = await Promise.all(files.map((file) => readFile(resolve(folder, file)).then(digest, () => null)));
  return digest([redactorFor(config, []).json(command), code]);
}

/** The user's program, in any language. It is started once for each task, and reaches its tools over loopback. */
export function commandAgent(config: Config, settings: CommandSettings): AgentKind {
  const { command } = settings;
  const name = shorten(command.map((word) => basename(redactorFor(config, []).text(word))).join(' '), 40);
  return ownKind({
    name,
    tasksPerSlot: 1,
    identify: () => identify(config, command),
    async act(task) {
      const { redact } = surroundingsOf(task.trial.session);
      const acted = await actOwn(task, (offers) => attempt(settings, task, offers), redact);
      await requireProven(task.trial, acted);
      return acted;
    },
  });
}
