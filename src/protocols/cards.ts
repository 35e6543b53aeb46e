import type { Protocol } from './protocol.js';
import { retrieval } from './retrieval.js';

export const cards: Protocol = { ...retrieval, name: 'cards' };
