import { readdirSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Config } from '../../config/config.js';
import { perConfig } from '../../config/config.js';
import { memo } from '../../core/collections.js';
import { InputError } from '../../core/errors.js';
import { digest } from '../../core/json.js';
import { packagePath } from '../../core/package.js';
import type { Scoring } from '../../core/run.js';
import { suggest } from '../../core/suggest.js';
import { readText } from '../../queries/text.js';
import type { Description } from '../stage.js';

/** Instructions for a model. The query and other data follow in a message of their own. */
export interface Prompt {
  name: string;
  /** `v1`, or `own` with a hash of the user's text. */
  version: string;
  text: string;
}

const VERSION_LINE = /^<!-- version (\d+) -->\s*/;

const tidy = (text: string): string => text.replace(/\r\n?/g, '\n').replace(VERSION_LINE, '').trim();

const keyOf = (name: string): string => `${name.replaceAll('-', '_')}_prompt`;

async function readPrompt({ settings, folder, locate, replay, begunWith }: Config, name: string): Promise<Prompt> {
  const stored = replay?.texts[keyOf(name)];
  if (stored !== undefined) return { name, version: 'stored', text: stored };
  const known = readdirSync(packagePath('prompts')).map((file) => file.replace(/\.md$/, ''));
  const unknown = Object.keys(settings.prompts).find((key) => !known.includes(key));
  if (unknown !== undefined)
    throw new InputError(locate(['prompts', unknown], `There is no prompt "${unknown}".`, suggest(unknown, known)));
  const own = settings.prompts[name];
  if (own === undefined) {
    const [version, begun] = [String(begunWith?.method[keyOf(name)]), begunWith?.texts[keyOf(name)]];
    if (begun !== undefined && /^v\d+$/.test(version)) return { name, version, text: begun };
    const text = readFileSync(packagePath('prompts', `${name}.md`), 'utf8');
    return { name, version: `v${text.match(VERSION_LINE)?.[1]}`, text: tidy(text) };
  }
  const text = tidy(await readText(resolve(folder, own)));
  if (text === '') throw new InputError(locate(['prompts', name], `${own} is empty.`, 'Write the instructions in it.'));
  return { name, version: `own ${digest(text, 8)}`, text };
}

const loaded = perConfig(() => new Map<string, Promise<Prompt>>());

/** prompts/<name>.md, or the user's file in its place. */
export function loadPrompt(config: Config, name: string): Promise<Prompt> {
  return memo(loaded(config), name, () => readPrompt(config, name));
}

/** An unfinished scoring keeps its prompts, also where a later version has others, so that no reply is bought again. */
export function keepingPrompts(config: Config, latest: Scoring | undefined): Config {
  return latest?.complete === false ? { ...config, begunWith: latest } : config;
}

/** False where the scoring that is replayed or goes on was begun without this prompt. */
export function hasPrompt({ replay, begunWith }: Config, name: string): boolean {
  const texts = (replay ?? begunWith)?.texts;
  return !texts || keyOf(name) in texts;
}

/** The versions and texts of these prompts, for a stage's description. */
export async function describePrompts(
  config: Config,
  ...names: string[]
): Promise<Required<Pick<Description, 'method' | 'texts'>>> {
  const prompts = await Promise.all(names.map((name) => loadPrompt(config, name)));
  const by = (field: 'version' | 'text'): Record<string, string> =>
    Object.fromEntries(prompts.map((prompt) => [keyOf(prompt.name), prompt[field]]));
  return { method: by('version'), texts: by('text') };
}
