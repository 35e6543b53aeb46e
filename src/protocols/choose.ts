import type { Config } from '../config/config.js';
import type { Query } from '../core/query.js';
import type { ProtocolName } from '../core/run.js';
import { hasAnswerModel } from '../engine/models/models.js';
import { agent } from './agent.js';
import { cards } from './cards.js';
import { lookup } from './lookup.js';
import type { Protocol } from './protocol.js';
import { research } from './research.js';
import { retrieval } from './retrieval.js';

const PROTOCOLS: Record<ProtocolName, Protocol> = { retrieval, lookup, agent, cards, research };

export function protocolNamed(name: ProtocolName): Protocol {
  return PROTOCOLS[name];
}

export function chooseProtocol(config: Config, queries: Query[]): Protocol {
  if (config.settings.protocol) return protocolNamed(config.settings.protocol);
  const { providers } = config;
  if (providers.length > 0 && providers.every(({ spec }) => spec.use.endsWith('-research'))) return research;
  if (queries.some((query) => query.scoring_card)) return cards;
  return hasAnswerModel(config) ? lookup : retrieval;
}
