import * as z from 'zod';
import { affecting } from '../../config/affects.js';

export const settings = {
  guidelines: affecting(
    'scores',
    z.string().optional().describe('A text file that tells people how to grade. Changing it starts a new series.'),
    { described: true, portable: false },
  ),
};
