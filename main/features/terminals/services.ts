import { DartApps } from '../../runtimes/flutter/dart-apps.ts';
import { followMetros } from '../../runtimes/terminal-metros.ts';
import { Terminals } from '../../terminals/terminals.ts';
import type { Core } from '../core.ts';

export function createTerminalServices({ programs, timeline, vault, metros, runtimes, devices }: Core) {
  const terminals = new Terminals(programs, timeline, vault);
  const dartApps = new DartApps(runtimes, devices, timeline, vault);
  terminals.on('added', (terminal) => {
    followMetros(terminal, metros);
    dartApps.sessionOf(terminal);
  });
  return { terminals, dartApps };
}
