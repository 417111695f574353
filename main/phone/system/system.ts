import { Logcat } from '../adb/logcat.ts';
import { Handset, type Configuration } from '../handset.ts';
import type { NativeFault } from '../run/protocol.ts';
import type { Storage } from '../storage.ts';
import { App, type AppOptions } from './app.ts';
import { Display } from './display.ts';
import { logNativeFault } from './native-faults.ts';

/** The pid of Android's system_server in our logs. */
const SYSTEM_PID = 600;
const CRASH_FRAMES = [
  'android.os.Handler.dispatchMessage(Handler.java:107)',
  'android.os.Looper.loop(Looper.java:317)',
  'android.app.ActivityThread.main(ActivityThread.java:8705)',
];

/** The phone's operating system. It has a thread to itself, so it answers whatever the app does. */
export class System {
  readonly logcat = new Logcat();
  readonly handset: Handset;
  readonly app: App;
  readonly display: Display;
  isInstalled = true;

  constructor(
    options: AppOptions,
    config: Configuration,
    readonly storage: Storage,
    serial: string,
  ) {
    this.handset = new Handset(config);
    this.app = new App(options, this, serial);
    this.display = new Display(this);
    this.app.on('killed', () => this.configure({ foreground: false }));
  }

  configure(change: Partial<Configuration>): void {
    const config = { ...this.handset.config, ...change };
    this.display.ui.configure(config);
    this.app.thread?.calls.tell('configure', config);
  }

  /** Brings the app to the front, starting it if need be, and says in `am`'s words how warm it was. */
  async launch(url?: string): Promise<'COLD' | 'HOT'> {
    const { app } = this;
    this.configure({ foreground: true });
    if (app.pid) {
      if (url) app.thread?.calls.tell('openUrl', url);
      return 'HOT';
    }
    app.initialUrl = url;
    await app.start();
    return 'COLD';
  }

  crash(exception: string): void {
    const { app } = this;
    if (!app.pid) return;
    const report = [
      'FATAL EXCEPTION: main',
      `Process: ${app.packageName}, PID: ${app.pid}`,
      exception,
      ...CRASH_FRAMES.map((frame) => `\tat ${frame}`),
    ];
    this.logcat.write('E', 'AndroidRuntime', report.join('\n'), app.pid, 'crash');
    this.#endProcess();
  }

  endByFault(fault: NativeFault): void {
    const { packageName, pid } = this.app;
    if (!pid) return;
    logNativeFault(this.logcat, fault, packageName, pid);
    this.#endProcess();
  }

  #endProcess(): void {
    const { app } = this;
    this.logcat.write(
      'I',
      'ActivityManager',
      `Process ${app.packageName} (pid ${app.pid}) has died: fg  TOP`,
      SYSTEM_PID,
      'system',
    );
    app.stop();
  }

  logNotResponding(): void {
    const { packageName, pid } = this.app;
    const report = [
      `ANR in ${packageName} (${packageName}/.MainActivity)`,
      `PID: ${pid}`,
      'Reason: the JavaScript thread does not yield',
    ];
    this.logcat.write('E', 'ActivityManager', report.join('\n'), SYSTEM_PID, 'system');
  }

  setPermission(name: string, granted: boolean): void {
    const others = this.handset.config.permissions.filter((held) => held !== name);
    this.configure({ permissions: granted ? [...others, name] : others });
  }

  async requestPermission(...names: string[]): Promise<boolean> {
    const [name = ''] = names;
    const what = name
      .slice(name.lastIndexOf('.') + 1)
      .toLowerCase()
      .replaceAll('_', ' ');
    const granted = await this.display.askPermission(`Allow ${this.app.packageName} to use: ${what}?`);
    for (const each of names) this.setPermission(each, granted);
    return granted;
  }

  clearData(): void {
    this.app.stop();
    this.storage.remove(this.storage.appFolder);
    this.configure({ permissions: [] });
  }
}
