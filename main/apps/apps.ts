import { EventEmitter } from 'node:events';
import type { Caller } from '../../shared/timeline/call.ts';
import { isTransient, ToolError } from '../base/errors.ts';
import { ignoring } from '../base/faults.ts';
import type { Devices } from '../devices/devices.ts';
import { matchName } from '../devices/names.ts';
import type { Ocr } from '../imaging/ocr.ts';
import type { Runtime } from '../runtimes/runtime.ts';
import type { Runtimes } from '../runtimes/runtimes.ts';
import type { Timeline } from '../timeline/timeline.ts';
import type { Vault } from '../vault/vault.ts';
import { App } from './app.ts';
import { Ownership, type Standing } from './ownership.ts';
import { acceptsDevice, findDevice } from './pairing.ts';
import type { ReceiptSection } from './receipt.ts';
import { Refs } from './screen/refs.ts';

/** A standing warning about an app, such as active mocks. Call `noticesChanged` when its answer changes. */
export type NoticeSource = (app: App) => string | undefined;

/** Says why a caller has no app yet, such as a start that is under way. */
export type AbsenceSource = (caller: Caller) => ToolError | undefined;

const withFolder = ({ label, projectRoot }: App) => (projectRoot ? `${label} from ${projectRoot}` : label);
const rank = (app: App) => (app.runtime && app.isLive ? (app.device ? 0 : 1) : app.device ? 2 : 3);

export const ambiguousApps = (name: string, apps: App[]): ToolError =>
  new ToolError('ambiguous_device', `${JSON.stringify(name)} matches ${apps.map((app) => app.label).join(' and ')}.`, {
    hint: 'Give the id of one in `device`.',
  });

/** Every app: each runtime with its device, and each device that runs none. */
export class Apps extends EventEmitter<{ changed: [] }> {
  readonly refs = new Refs();
  readonly ownership = new Ownership();
  readonly #absenceSources: AbsenceSource[] = [];
  readonly #noticeSources: { source: NoticeSource; isQuiet: boolean }[] = [];
  readonly #receiptSections: ReceiptSection[] = [];
  readonly #ofRuntime = new WeakMap<Runtime, App>();
  readonly #ofDevice = new Map<string, App>();
  #pairedFor = '';

  constructor(
    readonly runtimes: Runtimes,
    readonly devices: Devices,
    readonly timeline: Timeline,
    readonly vault: Vault,
    readonly ocr: Ocr,
  ) {
    super();
    this.setMaxListeners(0);
    runtimes.on('changed', () => this.#pair());
    devices.on('changed', () => this.#pair());
  }

  /** A receipt repeats a notice for as long as it holds, or one that `isQuiet` only when it has changed. */
  addNotice(source: NoticeSource, { isQuiet = false } = {}): void {
    this.#noticeSources.push({ source, isQuiet });
  }

  explainAbsence(source: AbsenceSource): void {
    this.#absenceSources.push(source);
  }

  noticesChanged(): void {
    this.emit('changed');
  }

  noticesOf(app: App): string[] {
    return this.#noticeSources.flatMap(({ source }) => source(app) ?? []);
  }

  quietNoticesOf(app: App): string[] {
    return this.#noticeSources.flatMap(({ source, isQuiet }) => (isQuiet && source(app)) || []);
  }

  /** Adds lines to every receipt, after those of the sections added earlier. */
  addReceiptSection(section: ReceiptSection): void {
    this.#receiptSections.push(section);
  }

  async receiptLines(action: Parameters<ReceiptSection>[0]): Promise<string[]> {
    return (await Promise.all(this.#receiptSections.map(async (section) => section(action)))).flat();
  }

  of(runtime: Runtime): App {
    const app = this.#ofRuntime.get(runtime) ?? new App(runtime.identity.id, this, runtime);
    this.#ofRuntime.set(runtime, app);
    return app;
  }

  list(): App[] {
    const running = this.runtimes.list().map((runtime) => this.of(runtime));
    const bare = [...this.#ofDevice.values()].filter(
      (app) => app.device && !running.some(({ deviceId }) => deviceId === app.id),
    );
    return [...running, ...bare];
  }

  /** Every app, gone ones too, that an id, a platform or a part of a name stands for. An exact name beats a part of one. */
  match(name: string): App[] {
    const found = matchName(name, this.list(), ({ id, deviceId, deviceName, device, runtime }) => ({
      names: [id, deviceId, deviceName, runtime?.identity.deviceName, runtime?.identity.appName],
      platform: device?.platform ?? runtime?.identity.platform,
    }));
    if (found.length) return found;
    throw new ToolError('unknown_device', `No app or device matches ${JSON.stringify(name)}. ${this.describeLive()}`, {
      hint: 'Use an id or name from get_apps.',
    });
  }

  /** An app whose project is not known is open to all. */
  standingOf({ projectRoot }: App, caller?: Caller): Standing {
    return caller && projectRoot ? this.ownership.standing(caller, projectRoot) : 'open';
  }

  /** The apps that a call covers: those that `device` names, or else all but those of other callers' projects. */
  covered(caller: Caller | undefined, device?: string): App[] {
    const all = device ? this.match(device) : this.list();
    const standings = all.map((app) => this.standingOf(app, caller));
    const hasOwn = standings.includes('own') || standings.includes('started');
    const kept = all.filter(
      ({ projectRoot }, at) => standings[at] !== 'foreign' && !(hasOwn && projectRoot && standings[at] === 'open'),
    );
    if (device) return kept.length ? kept : all;
    // A device is anybody's again once another's app has ended on it.
    const freed = [...this.#ofDevice.values()].filter(
      (bare) =>
        bare.device &&
        !all.some((app) => app.deviceId === bare.id && (app.isLive || kept.includes(app))) &&
        this.standingOf(bare, caller) !== 'foreign',
    );
    return [...kept, ...freed];
  }

  /** The one app that a call is for. A device that was named is never swapped for another. */
  pick({ device, ref }: { device?: string; ref?: string } = {}, caller?: Caller): App {
    const named = device ? this.match(device) : undefined;
    const owner = ref === undefined ? undefined : this.refs.lookup(ref).app;
    if (owner && named && !named.includes(owner))
      throw new ToolError('stale_ref', `${ref} belongs to ${owner.label}, not to ${device}.`, {
        hint: 'Take a ref from get_screen_state of that device.',
      });
    if (owner) return owner;
    if (!device) this.#refuseIfAwaited(caller);
    const covered = new Map(this.covered(caller, device).map((app) => [app, this.standingOf(app, caller)]));
    // An agent that has started a phone for a worktree works there, whichever folder its client was started in.
    const hasStarted = !device && [...covered.values()].includes('started');
    const isOpen = (app: App) => Number(covered.get(app) === 'open');
    const candidates = [...covered.keys()]
      .filter((app) => !hasStarted || covered.get(app) !== 'own')
      .sort((a, b) => rank(a) - rank(b) || isOpen(a) - isOpen(b));
    const [best] = candidates;
    if (!best) throw this.noApp();
    const equals = candidates.filter((app) => app.isLive && rank(app) === rank(best));
    if (device && equals.length > 1) throw ambiguousApps(device, equals);
    if (caller?.role === 'agent' && new Set(equals.flatMap(({ projectRoot }) => projectRoot ?? [])).size > 1)
      throw new ToolError('ambiguous_device', `Apps of several projects run: ${equals.map(withFolder).join('; ')}.`, {
        hint: 'Give the id of yours in `device`.',
      });
    return best;
  }

  /** For a caller whose call covers no app. */
  noApp(): ToolError {
    const others = this.list().filter((app) => app.isLive);
    const start = 'With no emulator: manage_device {action: "start_virtual_phone", path}.';
    return others.length
      ? new ToolError('no_app', `No app of your project is connected, only ${others.map(withFolder).join('; ')}.`, {
          hint: `Start your own, or name one of those in \`device\`. ${start}`,
        })
      : new ToolError('no_app', 'No app or device is connected.', {
          hint: `Start the app and its dev server; it attaches by itself. For an unusual port, call connect_app {port}. ${start}`,
        });
  }

  describeLive(): string {
    const live = this.list().filter((app) => app.isLive);
    return live.length ? `Live now: ${live.map((app) => app.label).join(', ')}.` : 'No app is live now.';
  }

  #refuseIfAwaited(caller?: Caller): void {
    for (const source of this.#absenceSources) {
      const absence = caller && source(caller);
      if (absence) throw absence;
    }
  }

  #pair(): void {
    const devices = this.devices.list();
    const runtimes = this.runtimes.list();
    for (const { id } of devices)
      if (!this.#ofDevice.has(id)) this.#ofDevice.set(id, Object.assign(new App(id, this), { deviceId: id }));
    const live = runtimes.filter(({ state }) => state === 'connected');
    const situation = [
      ...devices.map(({ id }) => id),
      ...live.map(({ identity }) => `${identity.id} ${identity.deviceId}`),
    ].join();
    if (situation !== this.#pairedFor)
      for (const runtime of live) this.#pairOne(this.of(runtime), findDevice(runtime, runtimes, devices));
    this.#pairedFor = situation;
    this.emit('changed');
  }

  /** Sets `app.pairing` until the search has ended. A newer search takes over, and the older one then waits for it. */
  #pairOne(app: App, search: Promise<string | undefined>): void {
    const pairing: Promise<void> = search
      .catch(ignoring(isTransient))
      .then((deviceId) => (app.pairing === pairing ? this.#finishPairing(app, deviceId) : app.pairing));
    app.pairing = pairing;
  }

  #finishPairing(app: App, deviceId: string | undefined): void {
    if (acceptsDevice(app, deviceId)) app.deviceId = deviceId;
    if (app.device) app.pairedEpoch = app.runtime?.epoch;
    app.pairing = undefined;
    this.emit('changed');
  }
}
