import type { AppSummary } from '../../shared/apps.ts';
import type { ScreenElement } from '../../shared/screen.ts';
import type { Call } from '../base/call.ts';
import { ToolError } from '../base/errors.ts';
import { localFolder } from '../base/folders.ts';
import type { Device } from '../devices/device.ts';
import { BUSY, type Runtime } from '../runtimes/runtime.ts';
import type { Timeline } from '../timeline/timeline.ts';
import type { Apps } from './apps.ts';
import { Pictures } from './pictures/pictures.ts';
import type { ReceiptSection } from './receipt.ts';
import { SecretFields } from './screen/secret-fields.ts';
import { Geometry } from './screen/geometry.ts';
import type { Capabilities } from '../runtimes/capabilities.ts';

/** A runtime paired with the device that it runs on. Either may be missing. */
export class App {
  /** The device that the runtime was last paired with; it may have gone since. */
  deviceId?: string;
  pairedEpoch?: number;
  pairing?: Promise<void>;
  /** Kept, so that the app of a worktree that has been deleted does not become everybody's. */
  #servedFolder?: string;
  readonly secretFields: SecretFields;
  readonly pictures: Pictures;
  readonly geometry = new Geometry();

  constructor(
    readonly id: string,
    readonly apps: Apps,
    readonly runtime?: Runtime,
  ) {
    this.secretFields = new SecretFields(runtime);
    this.pictures = new Pictures(this, apps.vault, apps.ocr);
  }

  get device(): Device | undefined {
    return this.deviceId === undefined ? undefined : this.apps.devices.get(this.deviceId);
  }

  /** The folder of the project that it runs, where that is known. */
  get projectRoot(): string | undefined {
    this.#servedFolder ??= localFolder(this.runtime?.projectRoot);
    return (this.device && this.apps.ownership.dedicated.get(this.device.id)) ?? this.#servedFolder;
  }

  get deviceName(): string {
    return this.device?.name ?? this.runtime?.identity.deviceName ?? this.id;
  }

  get label(): string {
    return this.runtime
      ? `${this.id} (${this.runtime.identity.appName} on ${this.deviceName})`
      : `${this.id} (${this.deviceName})`;
  }

  get isLive(): boolean {
    return this.runtime
      ? this.runtime.state === 'connected' || this.runtime.state === 'connecting'
      : this.device !== undefined;
  }

  get notices(): string[] {
    return this.apps.noticesOf(this);
  }

  get timeline(): Timeline {
    return this.apps.timeline;
  }

  /** The ref of one of this app's elements. */
  refOf({ key, identity }: Pick<ScreenElement, 'key' | 'identity'>): string {
    return this.apps.refs.of(this, key, identity);
  }

  /** What the features have to say in the receipt of an action on this app. */
  receiptLines(action: Omit<Parameters<ReceiptSection>[0], 'app'>): Promise<string[]> {
    return this.apps.receiptLines({ ...action, app: this });
  }

  needRuntime(): Runtime {
    if (!this.runtime)
      throw new ToolError('no_runtime', `No debuggable app is attached on ${this.deviceName}.`, {
        hint: 'Start a development build and its dev server, then check get_apps.',
      });
    if (this.isLive) return this.runtime;
    const { code, message, hint } = this.runtime.notConnected();
    throw new ToolError(code, `${message} ${this.apps.describeLive()}`, { hint });
  }

  /** What a live runtime can do; undefined where it cannot, or is not live. */
  can<Name extends keyof Capabilities>(capability: Name): Capabilities[Name] | undefined {
    return this.isLive && !this.runtime?.isStalled ? this.runtime?.capabilities[capability] : undefined;
  }

  need<Name extends keyof Capabilities>(capability: Name): Capabilities[Name] {
    const { capabilities, identity } = this.needRuntime();
    const found = capabilities[capability];
    if (found) return found;
    throw new ToolError('unsupported', `This needs a JavaScript app, and ${this.label} is ${identity.kind}.`, {
      hint: 'Name another app with `device`.',
    });
  }

  async needDevice(call: Call): Promise<Device> {
    if (this.pairing) await call.race(this.pairing);
    if (this.device) return this.device;
    if (this.deviceId)
      throw new ToolError('device_gone', `The device ${this.deviceId} is gone. ${this.apps.describeLive()}`, {
        hint: 'Reconnect or restart it; get_apps shows when it is back.',
      });
    throw new ToolError('no_device', `${this.label} is not paired with a device that Appglass can drive.`, {
      hint: 'Check its device with list_devices. For an adbd that no adb server lists: connect_app {adb: "host:port"}.',
    });
  }

  summary(): AppSummary {
    const { runtime, device } = this;
    return {
      id: this.id,
      name: runtime?.identity.appName ?? this.deviceName,
      deviceName: this.deviceName,
      deviceId: device?.id,
      platform: device?.platform ?? runtime?.identity.platform,
      runtime: runtime?.identity.kind,
      origin: runtime?.identity.origin,
      projectRoot: this.projectRoot,
      state: runtime?.state ?? (device ? 'connected' : 'disconnected'),
      reason: runtime?.reason ?? (runtime?.isBusy ? BUSY : undefined),
      epoch: runtime?.epoch ?? 0,
      notices: this.notices,
    };
  }
}
