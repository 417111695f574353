import { createHash, randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { stripVTControlCharacters } from 'node:util';
import type { Log, Logcat } from './adb/logcat.ts';
import type { Handset } from './handset.ts';
import { JsContext } from './js-context.ts';
import { LIBRARIES } from './libraries/index.ts';
import { animatedModules } from './modules/animated.ts';
import { coreModules } from './modules/core.ts';
import { moduleProxy, type ModuleHost, type NativeModules } from './modules/host.ts';
import { networkModules } from './modules/network.ts';
import { webSocketModules } from './modules/websocket.ts';
import { showDialog } from './ui/dialog.ts';
import { createFabric } from './ui/fabric.ts';
import { Ui } from './ui/ui.ts';
import type { Widget } from './ui/view.ts';
import { CORE_WIDGETS } from './ui/widgets.ts';

export interface AppOptions {
  metro: URL;
  entry: string;
  packageName: string;
  /** The AppRegistry key to run; the first registered by default. */
  component?: string;
}

interface AppEvents {
  /** A JS context is gone. */
  stopped: [];
  /** The whole process is gone. */
  killed: [];
  launched: [];
  network: [method: string, params: { requestId: string; timestamp: number }, body?: Buffer];
}

const APP_ROOT = 1;
const LOGBOX_ROOT = 11;
const WIDGETS = LIBRARIES.reduce<Record<string, Widget>>(
  (all, library) => ({ ...all, ...library.widgets }),
  CORE_WIDGETS,
);

/** The app's life: download the bundle from Metro, run it in a fresh context, reload, stop. */
export class App extends EventEmitter<AppEvents> {
  readonly metro: URL;
  readonly packageName: string;
  readonly bundleUrl: string;
  readonly deviceId: string;
  /** Contexts from before a reload linger until collected, so each has a name of its own. */
  contextName = '';
  ui: Ui;
  pid?: number;
  initialUrl?: string;
  #lastPid = 4000;
  #run = new AbortController();

  constructor(
    private readonly options: AppOptions,
    readonly handset: Handset,
    readonly logcat: Logcat,
    serial: string,
  ) {
    super();
    this.metro = options.metro;
    this.packageName = options.packageName;
    this.deviceId = createHash('sha1').update(`${this.packageName}-${serial}`).digest('hex');
    const query = new URLSearchParams({
      platform: 'android',
      dev: 'true',
      lazy: 'true',
      minify: 'false',
      app: this.packageName,
      modulesOnly: 'false',
      runModule: 'true',
      excludeSource: 'true',
      sourcePaths: 'url-server',
    });
    this.bundleUrl = `${this.metro.origin}/${options.entry}.bundle?${query.toString()}`;
    this.ui = new Ui(new JsContext('idle', this.log), handset, WIDGETS);
  }

  log: Log = (priority, tag, message) => this.logcat.write(priority, tag, message, this.pid ?? 0);

  async start(): Promise<void> {
    this.#unload();
    if (!this.pid) {
      this.pid = ++this.#lastPid;
      this.emit('launched');
    }
    const { signal } = (this.#run = new AbortController());
    const bundle = await this.#download(signal).catch((error: Error) => error);
    if (signal.aborted) return;
    if (bundle instanceof Error) {
      this.log('E', 'ReactNative', `Unable to load script: ${bundle.message}`);
      showDialog(
        this.ui,
        { title: 'Unable to load script', message: bundle.message, buttonPositive: 'Reload' },
        () => void this.start(),
      );
      return;
    }
    this.contextName = randomUUID();
    const js = new JsContext(this.contextName, this.log);
    this.ui = new Ui(js, this.handset, WIDGETS);
    installNativeSide({ app: this, js, ui: this.ui, signal }, bundle);
    if (!js.load(bundle, this.bundleUrl)) return;
    js.call(
      'HMRClient',
      'setup',
      'android',
      this.options.entry,
      this.metro.hostname,
      Number(this.metro.port),
      true,
      'http',
    );
    const component = this.options.component ?? js.global.RN$AppRegistry?.getAppKeys().find((key) => key !== 'LogBox');
    if (component) js.enter(() => this.#runSurface(component, APP_ROOT));
    else this.log('E', 'ReactNative', 'The bundle registered no component with AppRegistry.');
  }

  stop(): void {
    this.#unload();
    this.pid = undefined;
    this.initialUrl = undefined;
    this.emit('killed');
  }

  showLogBox(visible: boolean): void {
    if (visible === Boolean(this.ui.surfaces.get(LOGBOX_ROOT)?.children.length)) return;
    if (visible) this.#runSurface('LogBox', LOGBOX_ROOT);
    else this.ui.js.global.RN$stopSurface?.(LOGBOX_ROOT);
  }

  async #download(signal: AbortSignal): Promise<string> {
    const response = await fetch(this.bundleUrl, { signal });
    if (response.ok) return response.text();
    throw new Error(stripVTControlCharacters(((await response.json()) as { message: string }).message));
  }

  #runSurface(component: string, rootTag: number): void {
    const { js } = this.ui;
    js.global.RN$AppRegistry?.runApplication(component, js.copy({ rootTag, initialProps: {}, fabric: true }));
  }

  #unload(): void {
    this.#run.abort();
    this.ui.js.destroy();
    this.ui = new Ui(this.ui.js, this.handset, WIDGETS);
    if (this.contextName) this.emit('stopped');
    this.contextName = '';
  }
}

function installNativeSide(host: ModuleHost, bundle: string): void {
  const { js, ui } = host;
  const { uiManager, dom } = createFabric(ui);
  const modules: NativeModules = {
    ...coreModules(host, bundle),
    ...animatedModules(host),
    ...networkModules(host),
    ...webSocketModules(host),
    NativeDOMCxx: dom,
  };
  for (const library of LIBRARIES) Object.assign(modules, library.modules?.(host));
  Object.assign(js.global, {
    nativeFabricUIManager: uiManager,
    nativeModuleProxy: moduleProxy(modules, js),
    __nativeComponentRegistry__hasComponent: () => true,
    // Without these two, asking about any view manager logs an error.
    RN$LegacyInterop_UIManager_getConstants: () => js.copy({}),
    RN$LegacyInterop_UIManager_getConstantsForViewManager: () => null,
  });
}
