import type { Lifetime } from '../../base/lifetime.ts';
import { toolsWith, type CallContext } from '../../calls/tool.ts';
import type { Layers } from '../layers.ts';
import { DartApps } from '../../runtimes/flutter/dart-apps.ts';
import { followMetros } from '../../runtimes/terminal-metros.ts';
import type { Terminal } from '../../terminals/terminal.ts';
import { Terminals } from '../../terminals/terminals.ts';
import { TypedLines } from './typed-lines.ts';

type Needs = Pick<
  Layers,
  'config' | 'programs' | 'vault' | 'timeline' | 'devices' | 'runtimes' | 'metros' | 'apps' | 'control' | 'pipeline'
>;

/** Terminal programs, and the Flutter apps that they start. */
export function createServices(needs: Needs, lifetime: Lifetime) {
  const { programs, timeline, metros, runtimes, devices, ...handed } = needs;
  const terminals = lifetime.own(new Terminals(programs, timeline, needs.vault));
  const dartApps = lifetime.own(new DartApps(runtimes, devices, timeline, needs.vault));
  const typedLines = new WeakMap<Terminal, TypedLines>();
  terminals.on('added', (terminal) => {
    typedLines.set(terminal, new TypedLines(terminal, needs.vault, timeline));
    followMetros(terminal, metros);
    dartApps.sessionOf(terminal);
  });
  return { ...handed, timeline, terminals, dartApps, typedLines };
}

export type Services = ReturnType<typeof createServices>;
export type ToolContext = CallContext & Services;
export const defineTool = toolsWith<Services>();
