import type { Command } from 'commander';

export function addPage(_program: Command): void {}
