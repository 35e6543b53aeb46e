import { noting } from '../../engine/stage.js';
import type { Feature } from '../feature.js';
import { proposedGold } from './origin.js';

/** Gold answers that are proposed from a run, for a person to accept. */
export const gold: Feature = { stage: noting(({ queries }) => proposedGold(queries)) };
