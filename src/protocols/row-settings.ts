import type { Config } from '../config/config.js';
import type { ProviderEntry } from '../config/providers.js';
import { ROW_SETTINGS, type RowSetting } from '../config/row-settings.js';
import { InputError } from '../core/errors.js';
import { canonicalJson } from '../core/json.js';
import type { ProtocolName } from '../core/run.js';
import { gradesResults } from '../features/grades/settings.js';

const READING: RowSetting[] = ['results', 'read_results', 'max_hit_characters'];

/** The settings of a row that each protocol reads. */
const READ_BY: Record<ProtocolName, (config: Config) => RowSetting[]> = {
  // A grader reads a page once, whoever found it.
  retrieval: ({ settings }) => (gradesResults(settings) ? ['results'] : ['results', 'max_hit_characters']),
  lookup: () => [...READING, 'answer_model'],
  cards: () => [...READING, 'answer_model'],
  agent: ({ settings }) => ROW_SETTINGS.filter((name) => name !== 'answer_model' || settings.agent === undefined),
  research: () => [],
};

/** Whether a trial is one search for the query as it stands, whose reply another row could read too. */
export const searchesOnce = (protocol: ProtocolName): boolean => protocol !== 'agent' && protocol !== 'research';

/** The kinds that send no parameters anywhere. */
const WITHOUT_PARAMS = ['local', 'file', 'no-search', 'built-in'];

function usedBy({ folder, env, settings }: Config, { kind, spec }: ProviderEntry, names: RowSetting[]): RowSetting[] {
  const api = kind.create(spec, { folder, env, results: settings.results });
  if (api.baseline) return names.filter((name) => name === 'answer_model');
  return api.search ? names : names.filter((name) => name === 'max_tool_calls' || name === 'answer_model');
}

/** @throws InputError if a row sets or tries something that would change nothing. */
export function requireMeaningfulRows(protocol: ProtocolName, config: Config, entries: ProviderEntry[]): void {
  const read = READ_BY[protocol](config);
  const problems = entries.flatMap((entry) => {
    const { spec } = entry;
    if (!entry.tried && ROW_SETTINGS.every((name) => spec[name] === undefined)) return [];
    const tried = Object.keys(entry.tried?.values ?? {}).map((key) => key.replace(/\..*/s, ''));
    const used = usedBy(config, entry, read);
    const idle = [
      ...ROW_SETTINGS.filter((name) => spec[name] !== undefined && !used.includes(name)),
      ...(tried.includes('params') && WITHOUT_PARAMS.includes(spec.use) ? ['params'] : []),
    ];
    return idle.map((name) => {
      const where =
        name === 'params' || read.some((it) => it === name) ? `for "${spec.use}"` : `in this ${protocol} run`;
      return config.locate(
        [...entry.path, ...(tried.includes(name) ? ['try'] : []), name],
        `"${name}" means nothing ${where}.`,
        `Take it out.${used.length > 0 ? ` This row can set ${used.join(', ')}.` : ''}`,
      );
    });
  });
  if (problems.length > 0) throw new InputError([...new Map(problems.map((it) => [canonicalJson(it), it])).values()]);
}
