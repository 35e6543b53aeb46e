import { InputError } from '../core/errors.js';
import type { Model } from '../models/model.js';
import { searchFeeOf } from '../models/price.js';
import { type SearchTool, searchToolOf } from '../models/search-tool.js';
import { endpointOf } from './address.js';
import { defineKind, type Provider } from './provider.js';
import { SEARCH_TERMS } from './search-terms.js';

const CAPS: Record<SearchTool['maker'], string> = {
  OpenAI: "OpenAI caps the tool's calls, and one call can hold several searches, each of them billed.",
  Anthropic: 'It has the same cap on searches as the other rows.',
  Google: 'Google has no cap on searches, so the model is only told the number.',
};

function forModel(model: Model, name: string): Provider {
  const tool = searchToolOf(model);
  if (!tool || (model.wire === 'chat' && model.wireIsSet)) {
    throw new InputError({
      message: `Provider "${name}" needs an answering model with its maker's search tool, and ${model.name} has none.`,
      fix: 'Name a current model under openai, azure, anthropic, google or vertex, without "api: chat", or take this provider out.',
    });
  }
  return {
    builtIn: true,
    endpoint: `${endpointOf(model.baseUrl)} (${model.id} with ${tool.maker}'s search tool)`,
    price: {
      usdPer1k: searchFeeOf(model) * 1000,
      source: `${tool.maker}'s list price, beside the tokens that results add`,
    },
    mayCharge: model.mayCharge,
    caveats: [
      "The model searches by itself and shows no ranked results or texts, so recall, grades and a search's latency are unknown.",
      CAPS[tool.maker],
      SEARCH_TERMS[tool.maker],
    ],
    open: async () => ({ fingerprint: model.identity }),
  };
}

/** The answering model with its maker's own search tool. A row that is only read keeps what it was recorded with. */
export const builtIn = defineKind({
  use: 'built-in',
  modes: [],
  settings: {},
  create: ({ name }, _, { model, stored }) =>
    model
      ? forModel(model(), name)
      : { builtIn: true, endpoint: 'none', price: stored?.price ?? null, mayCharge: true, caveats: stored?.caveats },
});
