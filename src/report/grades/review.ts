import type { ReviewKind } from '../people/kind.js';

export const gradeKinds: ReviewKind[] = [];
