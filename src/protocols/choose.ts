import type { Config } from '../config/config.js';
import type { Query } from '../core/query.js';
import type { ProtocolName } from '../core/run.js';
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

export function chooseProtocol({ settings }: Config, queries: Query[]): Protocol {
  return protocolNamed(settings.protocol ?? (queries.some((query) => query.scoring_card) ? 'cards' : 'retrieval'));
}
