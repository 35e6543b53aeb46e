import * as z from 'zod';
import { affecting } from '../../config/affects.js';

export const settings = {
  agent: affecting(
    'evidence',
    z.string().optional().describe('A module with your own agent, for the agent protocol.'),
    { described: true, portable: false },
  ),
};
