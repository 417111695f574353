import { rmSync } from 'node:fs';
import path from 'node:path';
import type { Call } from '../../base/call.ts';
import type { Config } from '../../base/config.ts';
import { KeyedQueue } from '../../base/queue.ts';
import type { Terminals } from '../../terminals/terminals.ts';
import { DevServers } from './dev-servers.ts';
import { PhoneProcess } from './phone-process.ts';
import { findProject, type Project } from './project.ts';

export interface PhoneRequest {
  project: Project;
  screen: string;
  /** Boot one more, though such a phone runs. */
  another: boolean;
}

export interface VirtualPhone {
  project: Project;
  screen: string;
  metroPort: number;
  child: PhoneProcess;
  address: string;
}

/** The virtual phones and dev servers that this engine started. They stop with it. */
export class VirtualPhones implements AsyncDisposable {
  readonly servers: DevServers;
  readonly #phones = new Set<VirtualPhone>();
  #starts = 0;
  /** Starts for one project take turns, so that they share a dev server. */
  readonly #turns = new KeyedQueue();

  constructor(
    private readonly config: Config,
    terminals: Terminals,
  ) {
    this.servers = new DevServers(terminals);
  }

  /** Those that are up. */
  list(): VirtualPhone[] {
    return [...this.#phones].filter(({ child, address }) => address && child.isRunning);
  }

  findProject(given: string, relativeTo: string, call: Call): Promise<Project> {
    return findProject(given, relativeTo, this.config.env, call);
  }

  /** The phone that runs this project on this screen already, or else a new one. */
  async ensure(
    { project, screen, another }: PhoneRequest,
    knownPorts: number[],
    call: Call,
  ): Promise<{ phone: VirtualPhone; isNew: boolean }> {
    using _turn = await this.#turns.enter(project.folder, call);
    try {
      const { port } = await this.servers.ensure(project, knownPorts, call);
      // Their port has passed to another project, whose bundle they would load.
      for (const phone of this.#phonesOf(project)) if (phone.metroPort !== port) await this.#end(phone);
      const running = another ? undefined : this.#phonesOf(project).find((phone) => phone.screen === screen);
      return { phone: running ?? (await this.#boot(project, screen, port, call)), isNew: !running };
    } finally {
      await this.#releaseIfUnused(project);
    }
  }

  /** Stops a phone, and the dev server that was started for it unless another phone uses that. */
  async stop(phone: VirtualPhone): Promise<void> {
    await this.#end(phone);
    await this.#releaseIfUnused(phone.project);
  }

  /** The dev servers end with the engine's other terminals. */
  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.all([...this.#phones].map((phone) => this.#end(phone)));
  }

  /** With those that are still booting. */
  #phonesOf({ folder }: Project): VirtualPhone[] {
    return [...this.#phones].filter(({ project, child }) => project.folder === folder && child.isRunning);
  }

  async #boot(project: Project, screen: string, metroPort: number, call: Call): Promise<VirtualPhone> {
    const { env, home } = this.config;
    const data = path.join(home, 'phones', `${process.pid}-${++this.#starts}`);
    const options = { project: project.folder, package: project.packageName, screen, 'data-dir': data };
    const child = new PhoneProcess(
      metroPort,
      Object.entries(options).map(([name, value]) => `--${name}=${value}`),
      env,
    );
    const phone: VirtualPhone = { project, screen, metroPort, child, address: '' };
    this.#phones.add(phone);
    child.process.once('exit', () => {
      this.#phones.delete(phone);
      rmSync(data, { recursive: true, force: true, maxRetries: 5 });
    });
    await child.ready(call.remainingMs, call.signal);
    phone.address = child.address;
    return phone;
  }

  async #end(phone: VirtualPhone): Promise<void> {
    this.#phones.delete(phone);
    await phone.child[Symbol.asyncDispose]();
  }

  async #releaseIfUnused(project: Project): Promise<void> {
    if (!this.#phonesOf(project).length) await this.servers.release(project);
  }
}
