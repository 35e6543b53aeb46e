import type { Protocol } from './protocol.js';
import { retrieval } from './retrieval.js';

export const agent: Protocol = { ...retrieval, name: 'agent' };
