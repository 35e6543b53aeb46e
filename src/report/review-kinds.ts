import { answerKinds } from '../features/answers/review.js';
import { cardKinds } from '../features/cards/review.js';
import { gradeKinds } from '../features/grades/review.js';
import { researchKinds } from '../features/research/review.js';
import type { ReviewKind } from '../features/review/kind.js';

export const REVIEW_KINDS: readonly ReviewKind[] = [...answerKinds, ...gradeKinds, ...researchKinds, ...cardKinds];
