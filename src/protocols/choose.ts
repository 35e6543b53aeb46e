import type { Config } from '../config/config.js';
import type { Query } from '../core/query.js';
import type { ProtocolName } from '../core/run.js';
import { hasAnswerModel } from '../engine/models/models.js';
import { wouldCompare } from '../features/compare/index.js';
import { gradesResults } from '../features/grades/settings.js';
import { agent } from './agent.js';
import { cards } from './cards.js';
import { lookup } from './lookup.js';
import type { Protocol } from './protocol.js';
import { research } from './research.js';
import { retrieval } from './retrieval.js';

export const PROTOCOLS: Record<ProtocolName, Protocol> = { retrieval, lookup, agent, cards, research };

export function protocolNamed(name: ProtocolName): Protocol {
  return PROTOCOLS[name];
}

export function chooseProtocol(config: Config, queries: Query[]): Protocol {
  if (config.settings.protocol) return protocolNamed(config.settings.protocol);
  const { providers } = config;
  if (providers.length > 0 && providers.every(({ spec }) => spec.use.endsWith('-research'))) return research;
  if (queries.some((query) => query.scoring_card)) return cards;
  if (providers.some(({ spec }) => spec.answer_model)) return lookup;
  // To compare, a key in the environment may stand in for `models`, as it does for any protocol that needs one.
  const protocol = wouldCompare(config, queries, providers.length) ? lookup.name : undefined;
  return hasAnswerModel({ ...config, settings: { ...config.settings, protocol } }) ? lookup : retrieval;
}

/** Whether a run needs scoring cards, could use them if its rows have no criteria, or has no use for them. */
export function useOfCards(config: Config): 'needed' | 'possible' | 'none' {
  const { protocol } = config.settings;
  if (protocol !== undefined) return protocol === cards.name ? 'needed' : 'none';
  return chooseProtocol(config, []) === research || gradesResults(config.settings) ? 'none' : 'possible';
}
