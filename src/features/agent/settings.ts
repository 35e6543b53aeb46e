import * as z from 'zod';
import { affecting } from '../../config/affects.js';
import { numeric, whole } from '../../config/values.js';
import { TOOLS } from './tools/tools.js';

const TOOL_NAMES: string[] = TOOLS.map(({ name }) => name);

const command = z.strictObject({
  command: z
    .array(z.union([z.string(), z.number()]).transform(String), {
      error: 'expected a list, such as [python3, agent.py]',
    })
    .min(1)
    .describe('The program and its arguments. It is started once for each task.'),
  timeout_seconds: numeric(z.number().positive().max(86_400))
    .optional()
    .describe("How long it may work without calling a tool. By default, ten times the run's timeout_seconds."),
});
export type CommandSettings = z.output<typeof command>;

export const settings = {
  agent: affecting(
    'evidence',
    z
      .union([z.string(), command], { error: "expected a module's path, or { command: [python3, agent.py] }" })
      .optional()
      .describe("Your own agent, for the agent protocol: a module's path, or a command in any language."),
    { described: true, portable: false },
  ),
  tools: affecting(
    'evidence',
    z
      .array(z.enum(TOOL_NAMES))
      .refine((names) => names.includes('search'), 'expected a list that has search')
      .overwrite((names) => TOOL_NAMES.filter((name) => names.includes(name)))
      .default(['search'])
      .describe("An agent's tools. fetch reads one page."),
  ),
  max_page_characters: affecting(
    'evidence',
    whole(100, 1_000_000).default(40_000).describe('How much of a fetched page an agent reads.'),
  ),
};
