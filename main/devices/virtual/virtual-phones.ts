import { rmSync } from 'node:fs';
import path from 'node:path';
import type { Call } from '../../base/call.ts';
import type { Child } from '../../base/child.ts';
import type { Config } from '../../base/config.ts';
import { KeyedQueue } from '../../base/queue.ts';
import { findOrStartDevServer, type DevServer } from './dev-server.ts';
import { PhoneProcess } from './phone-process.ts';
import { findProject, type Project } from './project.ts';

export interface VirtualPhone {
  project: Project;
  screen: string;
  server: DevServer;
  child: Child;
  address: string;
  /** Why the app did not start, if it did not. */
  trouble?: string;
}

/** The virtual phones and dev servers that this engine started. They stop with it. */
export class VirtualPhones implements AsyncDisposable {
  readonly #phones = new Set<VirtualPhone>();
  readonly #servers = new Map<string, DevServer>();
  readonly #children = new Set<Child>();
  #starts = 0;
  /** Starts for one project take turns, so that they share a dev server. */
  readonly #turns = new KeyedQueue();

  constructor(private readonly config: Config) {}

  list(): VirtualPhone[] {
    return [...this.#phones].filter(({ child }) => child.isRunning);
  }

  findProject(given: string, relativeTo: string, call: Call): Promise<Project> {
    return findProject(given, relativeTo, this.config.env, call);
  }

  /** The phone that runs this project on this screen already, or else a new one. */
  async ensure(
    project: Project,
    screen: string,
    knownPorts: number[],
    another: boolean,
    call: Call,
  ): Promise<VirtualPhone> {
    using _turn = await this.#turns.enter(project.folder, call);
    const running = this.list().find(
      (phone) =>
        phone.project.folder === project.folder && phone.screen === screen && (phone.server.child?.isRunning ?? true),
    );
    return running && !another
      ? { ...running, trouble: undefined }
      : await this.#boot(project, screen, knownPorts, call);
  }

  /** Stops a phone, and the dev server that was started for it unless another phone uses that. */
  async stop(phone: VirtualPhone): Promise<void> {
    this.#phones.delete(phone);
    await this.#end(phone.child);
    if (!this.list().some(({ server }) => server === phone.server)) await this.#end(phone.server.child);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.all([...this.#children].map((child) => this.#end(child)));
  }

  async #boot(project: Project, screen: string, knownPorts: number[], call: Call): Promise<VirtualPhone> {
    const { env, home } = this.config;
    const ours = this.#servers.get(project.folder);
    const server = ours?.child?.isRunning ? ours : await findOrStartDevServer(project, knownPorts, env, call);
    this.#servers.set(project.folder, server);
    const data = path.join(home, 'phones', `${process.pid}-${++this.#starts}`);
    const options = { project: project.folder, package: project.packageName, screen, 'data-dir': data };
    const child = new PhoneProcess(
      server.port,
      Object.entries(options).map(([name, value]) => `--${name}=${value}`),
      env,
    );
    child.process.once('exit', () => rmSync(data, { recursive: true, force: true, maxRetries: 5 }));
    for (const started of [server.child, child]) if (started) this.#children.add(started);
    const phone: VirtualPhone = { project, screen, server, child, address: '' };
    try {
      await child.ready(call.remainingMs, call.signal);
    } catch (error) {
      await this.stop(phone);
      throw error;
    }
    Object.assign(phone, { address: child.address, trouble: child.trouble });
    this.#phones.add(phone);
    return phone;
  }

  async #end(child?: Child): Promise<void> {
    if (child && this.#children.delete(child)) await child[Symbol.asyncDispose]();
  }
}
