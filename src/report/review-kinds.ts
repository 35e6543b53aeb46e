import { answerKinds } from './answers/review.js';
import { cardKinds } from './cards/review.js';
import { gradeKinds } from './grades/review.js';
import type { ReviewKind } from './people/kind.js';
import { researchKinds } from './research/review.js';

export const REVIEW_KINDS: readonly ReviewKind[] = [...answerKinds, ...gradeKinds, ...researchKinds, ...cardKinds];
