import { type Effect, effectsOf } from '../config/affects.js';
import type { Config } from '../config/config.js';
import { isFrozen } from '../config/design.js';
import { configOfRow } from '../config/row-config.js';
import { settingsSchema } from '../config/schema.js';
import { canonicalJson, type JsonObject } from '../core/json.js';
import type { Recipe } from '../core/run.js';
import { answerModel, judgeModels } from '../engine/models/models.js';
import { indexEntry } from '../engine/pages/look-up.js';
import { redactorFor } from '../engine/providers.js';
import type { Setup } from '../engine/session.js';
import type { Description } from '../engine/stage.js';
import type { Model } from '../models/model.js';
import { endpointOf } from '../providers/address.js';

/** The settings that have an effect and that no run's design holds, each with its value today. */
function declared({ registry, settings }: Config): (Effect & { name: string; value: unknown; changed: boolean })[] {
  return effectsOf(settingsSchema(registry).shape)
    .filter(({ name }) => !isFrozen(name))
    .map(({ usual, ...effect }) => {
      const value: unknown = Reflect.get(settings, effect.name);
      return { ...effect, value, changed: canonicalJson(value) !== canonicalJson(usual) };
    });
}

const byName = (settings: { name: string; value: unknown }[]): JsonObject =>
  Object.fromEntries(settings.map(({ name, value }) => [name, value]));

/** Those that no stage describes. One at its default is left out, so that a new setting changes no earlier run's ids. */
export function changedSettings(config: Config, affects: Effect['affects']): JsonObject {
  return byName(declared(config).filter((it) => it.affects === affects && !it.described && it.changed));
}

/** What a replay needs beside the method. It has only the models and prompts that the stages said they use. */
export function recipeOf({ config, providers }: Setup, described: Required<Description>): Recipe {
  const { evidence, method, evidenceTexts } = described;
  const { settings } = config;
  const entryOf = (model: Model): JsonObject => ({
    use: model.vendor,
    model: model.id,
    base_url: redactorFor(config, []).text(endpointOf(model.baseUrl)),
    api: model.wire === 'responses' || model.wire === 'chat' ? model.wire : undefined,
    temperature: model.temperature ?? 'default',
    reasoning_effort: model.reasoningEffort,
    max_output_tokens: model.maxOutputTokens,
    usd_per_1m_input: model.usdPer1m?.input,
    usd_per_1m_output: model.usdPer1m?.output,
    usd_per_1m_cached_input: model.usdPer1m?.cachedInput,
  });
  const answers = 'answer_model' in method || 'answer_model' in evidence;
  // An agent's stored trials are read without its model.
  const rowModels = providers
    .filter(({ spec, live }) => spec.answer_model && answers && (live || 'answer_model' in method))
    .map((row) => [row.name, entryOf(answerModel(configOfRow(config, row)))]);

  return {
    settings: {
      ...byName(declared(config).filter((it) => it.portable !== false && (it.described || it.changed))),
      models: {
        answer: answers ? entryOf(answerModel(config)) : undefined,
        judge: judgeModels(config).map(entryOf),
      },
      ...(rowModels.length > 0 && { row_models: Object.fromEntries(rowModels) }),
      pages: {
        allow_hosts: settings.pages.allow_hosts,
        read_hits: settings.pages.read_hits,
        look_up_with: ('blocked_pages_looked_up_with' in method && indexEntry(config)?.storable) || false,
      },
    },
    texts: evidenceTexts,
  };
}
