import { byText, groupBy } from '../../core/collections.js';
import { isObject, type JsonObject, mapStrings } from '../../core/json.js';
import { type ModelNote, modelNotesIn } from '../../core/model-notes.js';
import type { RunEvent, Warning } from '../../core/run.js';
import { listOf } from '../../core/words.js';
import type { RunData } from '../../report/data.js';

const settingsOf = ({ run, scoring }: RunData): JsonObject => ({ ...run.design.stages, ...scoring.method });
const describes = (text: string, { setup }: ModelNote): boolean => text.includes(`setup ${setup})`);

/** What these events say of the models that this scoring uses. */
function notesOn(data: RunData, events: readonly RunEvent[]): ModelNote[] {
  const described = JSON.stringify(settingsOf(data));
  return modelNotesIn(events).filter((note) => describes(described, note));
}

/** By each model of this scoring, the names that it gave in its replies. */
function namesGiven(data: RunData, events: readonly RunEvent[] = data.events): Map<string, string[]> {
  const named = notesOn(data, events).filter(({ answeredAs }) => answeredAs !== undefined);
  const byModel = [...groupBy(named, ({ model }) => model)].sort(([a], [b]) => byText(a, b));
  return new Map(byModel.map(([model, own]) => [model, [...new Set(own.flatMap((it) => it.answeredAs ?? []))].sort()]));
}

/** The settings of the method, with what the models were really sent and which of them answered. */
export function settingsAsRun(data: RunData, stated: JsonObject): JsonObject {
  const notes = notesOn(data, data.events);
  const asSent = (text: string): string => {
    const made = (name: string): boolean => notes.some((note) => note.conceded === name && describes(text, note));
    const warmth = made('temperature') ? text.replace(/\(temperature [\d.]+/, '(temperature default') : text;
    return warmth.replace(/, reasoning effort (\w+)/, (words, effort) => {
      if (made('reasoning_effort')) return '';
      return made('usual_effort') ? `, reasoning effort ${/none|minimal/.test(effort) ? 'low' : 'high'}` : words;
    });
  };
  const settings = mapStrings(stated, asSent);
  const answered = [...namesGiven(data)].map(([model, names]) => `${model} answered as ${listOf(names)}`);
  const adapted = [...new Set(notes.flatMap(({ model, note }) => (note ? `${model} ${note}` : [])))].sort();
  return {
    ...(isObject(settings) && settings),
    ...(answered.length > 0 && { models_that_answered: answered }),
    ...(adapted.length > 0 && { requests_adapted: adapted }),
  };
}

export function changedInRun(data: RunData): Warning[] {
  return [...namesGiven(data)]
    .filter(([, names]) => names.length > 1)
    .map(([model, names]) => ({
      code: 'model_changed',
      message: `The model behind ${model} changed within this run: its replies came from ${listOf(names)}. Name a fixed version, so that every trial has the same one.`,
    }));
}

/** How many other runs of a series are looked at, the newest first. */
const MOST_RUNS = 60;

export async function changedInSeries(data: RunData): Promise<Warning[]> {
  const { store, run, scoring } = data;
  const own = namesGiven(data);
  const others = own.size > 0 ? (await store.runs.ofSeries(scoring.series)).filter(({ id }) => id !== run.id) : [];
  const warnings = new Map<string, Warning>();
  for (const { id } of others.slice(0, MOST_RUNS)) {
    for (const [model, names] of namesGiven(data, await store.runs.events(id))) {
      const here = own.get(model) ?? names;
      if (warnings.has(model) || here.join() === names.join()) continue;
      const message = `The model behind ${model} changed within this series: it answered as ${listOf(here)} here, and as ${listOf(names)} in run ${id}. A change in the figures may be the model's, not a provider's.`;
      warnings.set(model, { code: 'model_changed', message });
    }
  }
  return [...warnings.values()];
}
