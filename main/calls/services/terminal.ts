import { followMetros } from '../../runtimes/terminal-metros.ts';
import { Terminals } from '../../terminals/terminals.ts';
import type { Core } from './core.ts';

export function createTerminalServices({ programs, timeline, vault, metros }: Core) {
  const terminals = new Terminals(programs, timeline, vault);
  terminals.on('added', (terminal) => followMetros(terminal, metros));
  return { terminals };
}
