import { Call } from '../../base/call.ts';
import { ToolError } from '../../base/errors.ts';
import { isToolError } from '../../base/expected-errors.ts';
import { ignoring } from '../../base/faults.ts';
import { KeyedQueue } from '../../base/queue.ts';
import { repeat } from '../../base/repeat.ts';
import type { Devices } from '../../devices/devices.ts';
import type { Terminal } from '../../terminals/terminal.ts';
import type { Timeline } from '../../timeline/timeline.ts';
import type { Vault } from '../../vault/vault.ts';
import type { Runtimes } from '../runtimes.ts';
import { DartRuntime, isSameVm } from './dart-runtime.ts';
import { DartSession } from './dart-session.ts';
import { findFlutterDevice, type DeviceClue } from './flutter-device.ts';
import { findMainIsolate, type MainIsolate } from './isolate.ts';
import type { Vm } from './protocol.ts';
import { isServiceUrl, serviceAddress, type ServiceAddress } from './service-address.ts';
import { vmGone, VmService } from './vm-service.ts';

const ATTACH_TIMEOUT_MS = 60_000;
const REQUESTS_INTERVAL_MS = 1000;
const PAIR_TIMEOUT_MS = 10_000;
/** In a row, so that a service that keeps dropping us causes no loop. */
const MAX_RECONNECTS = 5;

/** A VM prints its address before its program is ready to run. */
async function waitForMainIsolate(service: VmService, call: Call): Promise<{ vm: Vm; main: MainIsolate }> {
  let events = 0;
  const count = () => events++;
  service.on('event', count).once('close', () => service.emit('event', 'Isolate', { kind: 'Closed' }));
  await service.send('streamListen', { streamId: 'Isolate' }, call);
  for (;;) {
    const before = events;
    const { vm, main } = await findMainIsolate(service, () => true, call);
    if (main) return { vm, main };
    await call.until(service, 'event', () => events > before);
  }
}

/** Attaches Flutter apps and Dart programs, from our terminals or by URL. */
export class DartApps implements Disposable {
  readonly #stopped = new AbortController();
  readonly #sessions = new WeakMap<Terminal, DartSession>();
  readonly #clues = new WeakMap<DartRuntime, DeviceClue>();
  readonly #attaching = new KeyedQueue();

  constructor(
    private readonly runtimes: Runtimes,
    private readonly devices: Devices,
    private readonly timeline: Timeline,
    private readonly vault: Vault,
  ) {
    runtimes.urlConnectors.push(async (url, call) => {
      const address = serviceAddress(url.href);
      return address && (await isServiceUrl(url, address, call)) ? this.attach(address, {}, call) : undefined;
    });
    devices.on('changed', () => this.#list().forEach((runtime) => void this.#pair(runtime)));
  }

  /** What a terminal has said about a Dart app. The first call starts listening. */
  sessionOf(terminal: Terminal): DartSession {
    const session =
      this.#sessions.get(terminal) ??
      new DartSession(terminal, this.timeline, (address, clue) => this.#attachUnasked(address, clue));
    this.#sessions.set(terminal, session);
    return session;
  }

  async attach(address: ServiceAddress, clue: DeviceClue, call: Call, reconnects = 0): Promise<DartRuntime> {
    using _turn = await this.#attaching.enter(address.origin, call);
    const service = await VmService.open(address.wsUrl, call);
    try {
      const { vm, main } = await waitForMainIsolate(service, call);
      const runtime = this.#runtimeFor(vm, main, address, clue);
      if (runtime.isAttached) service.close();
      else {
        runtime.identity.origin = address.origin;
        await runtime.attach(vm, main, call);
        this.#keepUp(runtime, service, address, reconnects);
      }
      this.#clues.set(runtime, { ...this.#clues.get(runtime), ...clue });
      await this.#pair(runtime);
      return runtime;
    } catch (error) {
      service.close();
      throw error;
    }
  }

  [Symbol.dispose](): void {
    this.#stopped.abort(new ToolError('cancelled', 'Appglass is quitting.', { hint: 'Start it again.' }));
  }

  #list(): DartRuntime[] {
    return this.runtimes.list().filter((runtime) => runtime instanceof DartRuntime);
  }

  async #attachUnasked(address: ServiceAddress, clue: DeviceClue, reconnects = 0): Promise<DartRuntime> {
    using call = new Call(ATTACH_TIMEOUT_MS, this.#stopped.signal);
    return await this.attach(address, clue, call, reconnects);
  }

  /** The same VM, or the next run of an app that has gone, keeps its id and history. */
  #runtimeFor(vm: Vm, main: MainIsolate, { origin }: ServiceAddress, clue: DeviceClue): DartRuntime {
    const { appName } = main.paths;
    const deviceName = clue.deviceName ?? clue.deviceId ?? vm.operatingSystem ?? 'unknown device';
    const sameApp = this.#list().filter(({ identity }) => identity.appName === appName);
    const sameVm = sameApp.find((runtime) => isSameVm(runtime.vm, vm));
    const known =
      sameVm ?? sameApp.find(({ state, identity }) => state === 'disconnected' && identity.deviceName === deviceName);
    // The next run may be on another device of the same name.
    if (known && !sameVm) {
      known.identity.deviceId = undefined;
      this.#clues.delete(known);
    }
    const platform = vm.operatingSystem === 'android' || vm.operatingSystem === 'ios' ? vm.operatingSystem : undefined;
    return (
      known ??
      this.runtimes.add(
        (id) => new DartRuntime({ id, kind: 'dart', appName, deviceName, origin, platform }, this.timeline, this.vault),
      )
    );
  }

  /** Reads requests for the dashboard while the connection lasts, and reconnects when only the connection broke. */
  #keepUp(runtime: DartRuntime, service: VmService, address: ServiceAddress, reconnects: number): void {
    if (!service.isOpen) return;
    const closed = new AbortController();
    const openedAt = performance.now();
    repeat(REQUESTS_INTERVAL_MS, closed.signal, async () => {
      using call = new Call(ATTACH_TIMEOUT_MS, closed.signal);
      await runtime.readRequests(call);
    });
    service.once('close', () => {
      closed.abort(vmGone());
      const inARow = performance.now() - openedAt > ATTACH_TIMEOUT_MS ? 0 : reconnects;
      if (this.#stopped.signal.aborted || runtime.state !== 'disconnected' || inARow >= MAX_RECONNECTS) return;
      // Nearly always the VM has ended, which the app's state already says.
      this.#attachUnasked(address, {}, inARow + 1).catch(ignoring(isToolError));
    });
  }

  async #pair(runtime: DartRuntime): Promise<void> {
    const { identity, vm } = runtime;
    if (!vm || identity.deviceId || !runtime.isAttached) return;
    using call = new Call(PAIR_TIMEOUT_MS, this.#stopped.signal);
    const device = await findFlutterDevice(this.#clues.get(runtime) ?? {}, vm, this.devices.list(), call);
    if (!device || runtime.vm !== vm) return;
    identity.deviceId = device.id;
    runtime.emit('changed');
  }
}
