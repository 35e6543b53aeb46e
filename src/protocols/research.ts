import type { Protocol } from './protocol.js';
import { retrieval } from './retrieval.js';

export const research: Protocol = { ...retrieval, name: 'research' };
