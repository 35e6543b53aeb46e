import { type Command, InvalidArgumentError } from 'commander';
import type { Config } from '../config/config.js';
import type { Place } from '../config/source.js';
import type { Store } from '../store/store.js';

/** `-c` and `--store`, wherever they stood on the command line. */
export function placeOf(command: Command): Place {
  const { config, store } = command.optsWithGlobals<Place>();
  return { config, store };
}

/** Where the store is that the command line and the settings point to. */
export async function storeOf(command: Command): Promise<string> {
  const { findStore } = await import('../config/config.js');
  return findStore(placeOf(command));
}

export async function usingStore<T>(command: Command, work: (store: Store) => Promise<T>): Promise<T> {
  const { withStore } = await import('../store/store.js');
  return withStore(await storeOf(command), { create: false }, work);
}

export function positiveInteger(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a whole number above 0.');
  return Number(text);
}

/** For an option that may be given several times. */
export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** For `--map field=column`, which may be given several times. */
export function mapping(pair: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, field, column] = pair.match(/^([^=]+)=(.+)$/s) ?? [];
  if (field === undefined || column === undefined)
    throw new InvalidArgumentError('Write it as field=column, such as query=Prompt.');
  return { ...earlier, [field.trim()]: column.trim() };
}

export async function configOf(command: Command): Promise<Config> {
  const { loadConfig } = await import('../protocols/composed.js');
  return loadConfig(placeOf(command));
}
