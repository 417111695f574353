import type { Command } from 'commander';

export function addFlowCommand(_program: Command): void {}
