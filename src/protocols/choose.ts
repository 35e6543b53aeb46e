import type { Config } from '../config/config.js';
import { InputError } from '../core/errors.js';
import type { Query } from '../core/query.js';
import type { ProtocolName } from '../core/run.js';
import type { Protocol } from './protocol.js';
import { retrieval } from './retrieval.js';

const PROTOCOLS: Protocol[] = [retrieval];

export function protocolNamed(name: ProtocolName): Protocol {
  const protocol = PROTOCOLS.find((known) => known.name === name);
  if (!protocol) throw new InputError(`This version has no ${name} protocol.`);
  return protocol;
}

export function chooseProtocol({ settings }: Config, _queries: Query[]): Protocol {
  return protocolNamed(settings.protocol ?? 'retrieval');
}
