import { EventEmitter } from 'node:events';
import type { Announcement } from '../../terminals/addresses.ts';
import { plainText } from '../../terminals/plain-text.ts';
import type { Terminal } from '../../terminals/terminal.ts';
import type { Timeline } from '../../timeline/timeline.ts';
import type { DartRuntime } from './dart-runtime.ts';
import { FlutterConsole } from './flutter-console.ts';
import type { DeviceClue } from './flutter-device.ts';
import { serviceAddress, type ServiceAddress } from './service-address.ts';

const UNHANDLED =
  /\[(?:ERROR|VERBOSE-2):[^\]\n]*\] (Unhandled Exception: .*(?:\n.*(?:#\d+ .*\)|<asynchronous suspension>))*)/g;
const LOGCAT_PREFIX = /^E\/flutter *\( *\d+\): /gm;
/** The lines of a stack trace arrive one by one, and nothing marks the last. */
const TRACE_MS = 100;

/** The Flutter app or Dart program that a terminal runs, as far as its output tells. */
export class DartSession extends EventEmitter<{ changed: [] }> {
  address?: ServiceAddress;
  devtoolsUrl?: string;
  runtime?: DartRuntime;
  /** Why the newest address could not be attached. */
  failure?: Error;
  /** Where the timeline stood when the terminal started. */
  readonly firstSeq: number;
  /** Set once the output shows that the `flutter` tool runs here. */
  console?: FlutterConsole;
  #clue: DeviceClue = {};
  #searchedTo = 0;
  #traceTimer?: NodeJS.Timeout;

  constructor(
    private readonly terminal: Terminal,
    timeline: Timeline,
    private readonly attach: (address: ServiceAddress, clue: DeviceClue) => Promise<DartRuntime>,
  ) {
    super();
    this.setMaxListeners(0);
    this.firstSeq = timeline.seq;
    terminal.on('announcement', (announcement) => this.#onAnnouncement(announcement));
    terminal.on('output', () => {
      if (this.console && this.runtime && !this.#traceTimer)
        this.#traceTimer = setTimeout(() => this.#logUnhandled(), TRACE_MS).unref();
    });
    terminal.on('exit', () => {
      if (this.runtime && this.runtime.console === this.console) this.runtime.console = undefined;
      this.emit('changed');
    });
  }

  /** Attaches to the newest address. The outcome is `runtime` or `failure`. */
  async connect(): Promise<void> {
    const { address } = this;
    if (!address?.isLocal) return;
    this.failure = undefined;
    try {
      const runtime = await this.attach(address, this.#clue);
      if (address !== this.address) return;
      this.runtime = runtime;
      runtime.console = this.terminal.exit ? undefined : this.console;
    } catch (error) {
      if (address === this.address) this.failure = error as Error;
    }
    this.emit('changed');
  }

  #onAnnouncement(announcement: Announcement): void {
    if (announcement.kind === 'flutter-launch') {
      const { deviceId, deviceName, machineAppId } = announcement;
      // In machine mode the usual launch line follows the event, and adds only the device's name.
      const follows = !machineAppId && this.#clue.deviceId && !this.address;
      this.#clue = { deviceName, deviceId: follows ? this.#clue.deviceId : deviceId };
      if (!follows) this.console = new FlutterConsole(this.terminal, machineAppId);
      this.address = this.devtoolsUrl = this.runtime = undefined;
    } else if (announcement.kind === 'vm-service') {
      // Under flutter, the VM's own line names a port of the device, and the forwarded one comes next.
      if (!announcement.byFlutter && this.console) return;
      if (announcement.byFlutter) this.console ??= new FlutterConsole(this.terminal);
      this.#clue.deviceName = announcement.deviceName ?? this.#clue.deviceName;
      this.#onAddress(announcement.url);
    } else if (announcement.kind === 'devtools') {
      this.devtoolsUrl = announcement.url;
      if (!this.address && announcement.url.includes('uri=')) this.#onAddress(announcement.url);
    }
    this.emit('changed');
  }

  #onAddress(url: string): void {
    const address = serviceAddress(url);
    if (!address || (address.wsUrl === this.address?.wsUrl && this.runtime?.state !== 'disconnected' && !this.failure))
      return;
    this.address = address;
    this.runtime = undefined;
    void this.connect();
  }

  /** Flutter's engine reports an uncaught asynchronous error to the device's log only, which `flutter` prints. */
  #logUnhandled(): void {
    this.#traceTimer = undefined;
    const { stream } = this.terminal;
    const from = Math.max(this.#searchedTo, stream.start);
    this.#searchedTo = from + stream.bytes(from).lastIndexOf('\n') + 1;
    const text = plainText(stream.text(from, this.#searchedTo)).replace(LOGCAT_PREFIX, '');
    for (const [, report = ''] of text.matchAll(UNHANDLED)) this.runtime?.logs.writeText('Console', report);
  }
}
