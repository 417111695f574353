import { rmSync } from 'node:fs';
import path from 'node:path';
import { READY_LINE } from '../../../shared/phone.ts';
import type { Call } from '../../base/call.ts';
import { Child } from '../../base/child.ts';
import type { Config } from '../../base/config.ts';
import { packagePath } from '../../base/package.ts';
import { findOrStartDevServer, type DevServer } from './dev-server.ts';
import type { Project } from './project.ts';

export interface VirtualPhone {
  project: Project;
  screen: string;
  server: DevServer;
  child: Child;
  address: string;
  /** Why the app did not start, if it did not. */
  trouble?: string;
}

const READY = new RegExp(`${READY_LINE} (\\S+)\\n`);
const TROUBLE = /^The app is not running\. ([^]*)\nThe virtual phone answers/m;

const isRunning = (child?: Child) => child?.process.exitCode === null && child.process.signalCode === null;

/** The virtual phones and dev servers that this engine started. They stop with it. */
export class VirtualPhones implements AsyncDisposable {
  readonly #phones = new Set<VirtualPhone>();
  readonly #servers = new Map<string, DevServer>();
  readonly #children = new Set<Child>();
  #starts = 0;
  /** Starts take turns, so that two for one project share a dev server. */
  #turn: Promise<unknown> = Promise.resolve();

  constructor(private readonly config: Config) {}

  list(): VirtualPhone[] {
    return [...this.#phones].filter(({ child }) => isRunning(child));
  }

  /** The phone that runs this project on this screen already, or else a new one. */
  ensure(project: Project, screen: string, knownPorts: number[], another: boolean, call: Call): Promise<VirtualPhone> {
    const starting = this.#turn.then(() => {
      call.signal.throwIfAborted();
      const running = this.list().find(
        (phone) =>
          phone.project.folder === project.folder &&
          phone.screen === screen &&
          (!phone.server.child || isRunning(phone.server.child)),
      );
      return running && !another ? { ...running, trouble: undefined } : this.#boot(project, screen, knownPorts, call);
    });
    // The caller gets the failure; the next start only waits for its turn.
    this.#turn = starting.catch(() => {});
    return call.race(starting);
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
    const server = ours && isRunning(ours.child) ? ours : await findOrStartDevServer(project, knownPorts, env, call);
    this.#servers.set(project.folder, server);
    const options = {
      metro: `http://127.0.0.1:${server.port}`,
      project: project.folder,
      package: project.packageName,
      screen,
      'adb-port': '0',
      'data-dir': path.join(home, 'phones', `${process.pid}-${++this.#starts}`),
    };
    const args = Object.entries(options).map(([name, value]) => `--${name}=${value}`);
    const child = new Child('The virtual phone', [packagePath('dist', 'cli.js'), 'phone', '--no-attach', ...args], {
      env,
    });
    child.process.once('exit', () => rmSync(options['data-dir'], { recursive: true, force: true }));
    for (const started of [server.child, child]) if (started) this.#children.add(started);
    const phone: VirtualPhone = { project, screen, server, child, address: '' };
    try {
      phone.address = await child.prints(READY, call.remainingMs, call.signal);
    } catch (error) {
      await this.stop(phone);
      throw error;
    }
    phone.trouble = TROUBLE.exec(child.output)?.[1];
    this.#phones.add(phone);
    return phone;
  }

  async #end(child?: Child): Promise<void> {
    if (child && this.#children.delete(child)) await child[Symbol.asyncDispose]();
  }
}
