import type { Stage } from './stage.js';

export const grading: Stage = {};
