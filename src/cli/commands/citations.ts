import type { Command } from 'commander';

export function addCitations(_program: Command): void {}
