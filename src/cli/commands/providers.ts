import type { Command } from 'commander';

export function addProviders(_program: Command): void {}
