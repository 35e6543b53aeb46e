import type { ReviewKind } from '../people/kind.js';

export const answerKinds: ReviewKind[] = [];
