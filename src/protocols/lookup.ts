import type { Protocol } from './protocol.js';
import { retrieval } from './retrieval.js';

export const lookup: Protocol = { ...retrieval, name: 'lookup' };
