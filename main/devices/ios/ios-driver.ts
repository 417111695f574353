import { Call } from '../../base/call.ts';
import type { Config } from '../../base/config.ts';
import { describeError, ToolError } from '../../base/errors.ts';
import { isAborted, isToolError } from '../../base/expected-errors.ts';
import { ignoring } from '../../base/faults.ts';
import { KeyedQueue } from '../../base/queue.ts';
import { repeat } from '../../base/repeat.ts';
import type { Device } from '../device.ts';
import type { Devices } from '../devices.ts';
import type { Driver, Listing, Survey } from '../driver.ts';
import { HELPERS, type Helpers } from '../helpers.ts';
import { listSimulators, listUsbPhones, listXcodePhones } from './discovery.ts';
import { chooseInputHelpers, type InputHelpers } from './input-helpers.ts';
import { IosPhone, type PhoneInfo } from './ios-phone.ts';
import { Simulator } from './simulator.ts';
import { simctlFor } from './xcode.ts';

/** simctl has no way to wait for a change. */
const LIST_INTERVAL_MS = 5000;
const LIST_TIMEOUT_MS = 20_000;

/** Keeps `devices` in step with the booted simulators, and with the phones that were there at the last look. */
export class IosDriver implements Driver {
  readonly platform = 'ios';
  readonly #stopped = new AbortController();
  readonly #turns = new KeyedQueue();
  /** For each kind, the ids that were added, and what each device was made from. */
  readonly #added = { simulator: new Map<string, string>(), physical: new Map<string, string>() };
  /** Choosing starts several programs, so it is repeated only when the installed ones may have changed. */
  #chosen?: { installed: string; helpers: InputHelpers };
  /** Without Xcode, each call of xcrun opens an install prompt, so a failure ends the looking in the background. */
  #isWatching = true;

  constructor(
    private readonly config: Config,
    private readonly devices: Devices,
    private readonly helpers: Helpers,
  ) {}

  start(): void {
    if (!this.#mayDiscover) return;
    repeat(LIST_INTERVAL_MS, this.#stopped.signal, async () => {
      using call = new Call(LIST_TIMEOUT_MS, this.#stopped.signal);
      if (this.#isWatching) await this.#findSimulators(call);
    });
  }

  /** For when an app has appeared whose device may be one that is not known yet. */
  async lookAround(): Promise<void> {
    using call = new Call(LIST_TIMEOUT_MS, this.#stopped.signal);
    if (!this.#mayDiscover) return;
    // list_devices asks again, and shows what was refused.
    const ignore = ignoring(isToolError, isAborted);
    await Promise.all([
      this.#isWatching && this.#findSimulators(call).catch(ignore),
      this.#findPhones(call, []).catch(ignore),
    ]);
  }

  async survey(call: Call, refresh: boolean): Promise<Survey> {
    const notes: string[] = [];
    if (!this.#mayDiscover) return { listings: [], notes };
    if (refresh || this.#chosen?.helpers.noInput) this.#chosen = undefined;
    const simulators = await this.#findSimulators(call).catch(
      (error: unknown) => void notes.push(describeError(error)),
    );
    if (!notes.length && !simulators) notes.push(`No iOS simulators: xcrun was not found. ${HELPERS.xcrun.fix}`);
    return { listings: [...(simulators ?? []), ...(await this.#findPhones(call, notes))], notes };
  }

  async boot({ id, name }: Listing, call: Call): Promise<Device> {
    // Unlike `boot`, this waits until the system is usable, and does not mind a simulator that is up already.
    await simctlFor(this.helpers, id).run(['bootstatus', '-b'], call);
    await Promise.all([this.#findSimulators(call), this.#showWindow(id, call)]);
    const device = this.devices.get(id);
    if (device) return device;
    throw new ToolError('device_error', `${name} is not booted, though simctl reported no error.`, {
      hint: 'Start it from Xcode to see why.',
    });
  }

  [Symbol.asyncDispose](): Promise<void> {
    this.#stopped.abort();
    return Promise.resolve();
  }

  get #mayDiscover(): boolean {
    return this.config.devices.includes('ios');
  }

  /** simctl boots with no window. Xcode 27 has Device Hub in place of Simulator, and over ssh neither opens. */
  async #showWindow(udid: string, call: Call): Promise<void> {
    if (this.config.env.APPGLASS_HEADLESS === '1') return;
    const open = async (...args: string[]) => (await this.helpers.run('xcrun', ['open', ...args], call)).ok;
    if (!(await open('-a', 'Simulator', '--args', '-CurrentDeviceUDID', udid)))
      await open('-b', 'com.apple.dt.Devices');
  }

  /** Undefined without xcrun. */
  async #findSimulators(call: Call): Promise<Listing[] | undefined> {
    using _turn = await this.#turns.enter('simulator', call);
    if (!(await this.helpers.find('xcrun'))) return void (this.#isWatching = false);
    const listings = await listSimulators(this.helpers, call).catch((error: unknown) => {
      this.#isWatching = call.signal.aborted || this.#added.simulator.size > 0;
      throw error;
    });
    this.#isWatching = true;
    const booted = listings.filter(({ state }) => state === 'ready');
    const found = booted.length ? await this.#inputHelpers(call) : { pinch: false, multiTap: false };
    this.#update(
      'simulator',
      booted.map(({ id, name }) => ({ id, name, found })),
      ({ id, name }) => new Simulator(id, name, this.helpers, found, (later) => this.#findSimulators(later)),
    );
    const advice = found.noInput && `No touch or typing: ${found.noInput.reason}. ${found.noInput.hint}`;
    return listings.map((listing) => (booted.includes(listing) ? { ...listing, advice } : listing));
  }

  async #inputHelpers(call: Call): Promise<InputHelpers> {
    const [axe, idb] = await Promise.all([this.helpers.find('axe'), this.helpers.find('idb')]);
    const installed = [...(axe ? (['axe'] as const) : []), ...(idb ? (['idb'] as const) : [])];
    if (this.#chosen?.installed !== installed.join())
      this.#chosen = { installed: installed.join(), helpers: await chooseInputHelpers(this.helpers, installed, call) };
    return this.#chosen.helpers;
  }

  async #findPhones(call: Call, notes: string[]): Promise<Listing[]> {
    using _turn = await this.#turns.enter('physical', call);
    const noted = (error: unknown) => void notes.push(describeError(error));
    const [xcrun, usb] = await Promise.all([this.helpers.find('xcrun'), this.helpers.find('pymobiledevice3')]);
    const lists = await Promise.all([
      this.#isWatching && xcrun ? listXcodePhones(this.helpers, call).catch(noted) : [],
      usb ? listUsbPhones(this.helpers, call).catch(noted) : [],
    ]);
    const merged = new Map<string, PhoneInfo & { id: string }>();
    for (const phone of lists.flatMap((list) => list ?? []))
      merged.set(phone.udid, { ...merged.get(phone.udid), ...phone, id: phone.udid });
    const phones = [...merged.values()];
    this.#update('physical', phones, (phone) => new IosPhone(phone, this.helpers));
    return phones.map(({ id, name, version, byUsb }): Listing => {
      const limits = this.devices.get(id)?.touch ? 'Screenshots, taps and apps only.' : 'Screenshots and apps only.';
      return {
        id,
        name,
        platform: 'ios',
        kind: 'physical',
        system: `iOS ${version}`,
        state: 'ready',
        advice: byUsb
          ? limits
          : `Apps only; screenshots and touch need pymobiledevice3. ${HELPERS.pymobiledevice3.fix}`,
      };
    });
  }

  /** A device is made again when what it was made from changes, as when a helper has been installed. */
  #update<Source extends { id: string }>(
    kind: 'simulator' | 'physical',
    sources: Source[],
    create: (source: Source) => Device,
  ): void {
    const added = this.#added[kind];
    for (const id of added.keys())
      if (!sources.some((source) => source.id === id) && added.delete(id)) this.devices.remove(id);
    for (const source of sources) {
      if (added.get(source.id) === JSON.stringify(source)) continue;
      added.set(source.id, JSON.stringify(source));
      this.devices.add(create(source));
    }
  }
}
