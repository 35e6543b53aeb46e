import type { Command } from 'commander';

export function addQueries(_program: Command): void {}
