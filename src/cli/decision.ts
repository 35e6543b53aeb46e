import type { Command } from 'commander';
import type { Decision } from '../config/decision.js';
import { placeOf } from './options.js';

/** Each `decision` setting's argument and meaning. Its flag is its name with hyphens. */
const FLAGS: Record<keyof Decision, [argument: string, meaning: string]> = {
  margin_points: ['points', 'a gap in the headline that is too small to matter'],
  wrong_answer_usd: ['usd', 'what one failed task costs you'],
  tasks_per_month: ['n', 'how many tasks you run in a month'],
  max_p95_ms: ['ms', 'the longest p95 wait that you accept'],
  current: ['provider', 'the provider that you use today'],
};

const flagOf = (name: string): string => `--${name.replaceAll('_', '-')}`;

export function withDecisionFlags(command: Command): Command {
  for (const [name, [argument, meaning]] of Object.entries(FLAGS))
    command.option(`${flagOf(name)} <${argument}>`, meaning);
  return command;
}

/** The `decision` settings, under those of the command's flags that were given. */
export async function decisionOf(command: Command): Promise<Decision> {
  const { findDecision } = await import('../config/config.js');
  const given = Object.keys(FLAGS).map((name) => {
    const option = command.options.find(({ long }) => long === flagOf(name));
    return [name, option && command.getOptionValue(option.attributeName())];
  });
  return findDecision(placeOf(command), Object.fromEntries(given));
}
