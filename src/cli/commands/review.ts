import type { Command } from 'commander';

export function addReview(_program: Command): void {}
