import type { Call } from '../../base/call.ts';
import { hasCode } from '../../base/errors.ts';
import type { Terminal } from '../../terminals/terminal.ts';
import type { Terminals } from '../../terminals/terminals.ts';
import { findDevServer, startOnFreePort, untilServing } from './dev-server.ts';
import { closeServerTerminal, openServerTerminal, serverStopped } from './dev-terminal.ts';
import type { Project } from './project.ts';

export interface DevServer {
  port: number;
  /** Set when we started it, and so must stop it. */
  terminal?: Terminal;
}

/** One dev server for each project that has a phone, by the project's folder. */
export class DevServers {
  readonly #all = new Map<string, DevServer>();

  constructor(private readonly terminals: Terminals) {}

  /** It may still be starting. */
  of({ folder }: Project): DevServer | undefined {
    return this.#all.get(folder);
  }

  /** The project's server on one of `ports`, or else a new one. One that was stopped gets its port again, which its phones know. */
  async ensure(project: Project, ports: number[], call: Call): Promise<DevServer> {
    const known = this.of(project);
    if (known?.terminal && !known.terminal.exit) return known;
    const preferred = known ? [known.port, ...ports] : ports;
    const found = await findDevServer(project, preferred, call);
    if (found) return this.#keep(project, { port: found });
    // A server does not listen until seconds after its start, and a phone holds on to the port of one that has stopped.
    const isPromised = (port: number) =>
      [...this.#all].some(([folder, other]) => other.port === port && folder !== project.folder);
    return startOnFreePort(preferred, (port) => this.#start(project, port, call), isPromised);
  }

  async release(project: Project): Promise<void> {
    const { terminal } = this.of(project) ?? {};
    this.#all.delete(project.folder);
    if (terminal) await closeServerTerminal(terminal, this.terminals);
  }

  async #start(project: Project, port: number, call: Call): Promise<DevServer> {
    const server = this.#keep(project, { port });
    const terminal = (server.terminal = await openServerTerminal(project, port, this.terminals, call));
    try {
      await untilServing(project, port, () => terminal.exit && serverStopped(terminal), call);
      return server;
    } catch (error) {
      if (hasCode(error, 'port_taken')) await closeServerTerminal(terminal, this.terminals);
      throw error;
    }
  }

  #keep({ folder }: Project, server: DevServer): DevServer {
    this.#all.set(folder, server);
    return server;
  }
}
