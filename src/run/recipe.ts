import type { JsonObject } from '../core/json.js';
import type { Recipe } from '../core/run.js';
import { answerModel, judgeModels } from '../engine/models/models.js';
import { describePrompts } from '../engine/models/prompts.js';
import { indexEntry } from '../engine/pages/look-up.js';
import { redactorFor } from '../engine/providers.js';
import type { Setup } from '../engine/session.js';
import type { Description } from '../engine/stage.js';
import type { Model } from '../models/model.js';
import { endpointOf } from '../providers/address.js';

/** What a replay needs beside the method. It has only the models and prompts that the stages said they use. */
export async function recipeOf({ config }: Setup, { evidence = {}, method = {} }: Description): Promise<Recipe> {
  const { settings } = config;
  const entryOf = (model: Model): JsonObject => ({
    use: model.vendor,
    model: model.id,
    base_url: redactorFor(config, []).text(endpointOf(model.baseUrl)),
    api: model.vendor === 'openai' ? model.wire : undefined,
    temperature: model.temperature ?? 'default',
    reasoning_effort: model.reasoningEffort,
    max_output_tokens: model.maxOutputTokens,
    usd_per_1m_input: model.usdPer1m?.input,
    usd_per_1m_output: model.usdPer1m?.output,
  });
  const answers = 'answer_model' in method || 'answer_model' in evidence;
  const agentPrompts = 'agent_prompt' in evidence ? ['agent', 'answer-cite', 'answer-unaided'] : [];
  return {
    settings: {
      models: {
        answer: answers ? entryOf(answerModel(config)) : undefined,
        judge: judgeModels(config).map(entryOf),
      },
      max_tool_calls: settings.max_tool_calls,
      read_results: settings.read_results,
      max_hit_characters: settings.max_hit_characters,
      grade_results: settings.grade_results,
      stale_after_days: settings.stale_after_days,
      check_citations: settings.check_citations,
      research: settings.research,
      cards: settings.cards,
      pages: {
        allow_hosts: settings.pages.allow_hosts,
        read_hits: settings.pages.read_hits,
        look_up_with: ('blocked_pages_looked_up_with' in method && indexEntry(config)?.storable) || false,
      },
    },
    texts: (await describePrompts(config, ...agentPrompts)).texts,
  };
}
