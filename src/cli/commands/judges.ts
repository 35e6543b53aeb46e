import type { Command } from 'commander';

export function addJudges(_program: Command): void {}
