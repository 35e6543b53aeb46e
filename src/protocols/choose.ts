import type { Config } from '../config/config.js';
import type { Query } from '../core/query.js';
import type { ProtocolName, Warning } from '../core/run.js';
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
  const { providers, settings } = config;
  // A module's path does not decide, since settings that name one have always run another protocol by default.
  if (typeof settings.agent === 'object' || settings.tools.length > 1) return agent;
  if (providers.length > 0 && providers.every(({ spec }) => spec.use.endsWith('-research'))) return research;
  if (queries.some((query) => query.scoring_card)) return cards;
  if (providers.some(({ spec }) => spec.answer_model)) return lookup;
  // To compare, a key in the environment may stand in for `models`, as it does for any protocol that needs one.
  const protocol = wouldCompare(config, queries, providers.length) ? lookup.name : undefined;
  return hasAnswerModel({ ...config, settings: { ...config.settings, protocol } }) ? lookup : retrieval;
}

/** Says so before anything is spent, if the settings describe an agent that this protocol will not run. */
export function idleAgent({ settings }: Config, protocol: Protocol): Warning[] {
  const message = `This is a ${protocol.name} run, which uses neither "agent" nor "tools". To test the agent, set "protocol: agent".`;
  const described = settings.agent !== undefined || settings.tools.length > 1;
  return described && protocol !== agent ? [{ code: 'agent_unused', message }] : [];
}

/** Whether a run needs scoring cards, could use them if its rows have no criteria, or has no use for them. */
export function useOfCards(config: Config): 'needed' | 'possible' | 'none' {
  const { protocol } = config.settings;
  if (protocol !== undefined) return protocol === cards.name ? 'needed' : 'none';
  return [research, agent].includes(chooseProtocol(config, [])) || gradesResults(config.settings) ? 'none' : 'possible';
}
