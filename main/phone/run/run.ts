import { EventEmitter } from 'node:events';
import vm from 'node:vm';
import type { Log } from '../adb/logcat.ts';
import { createBaseClasses } from '../expo/classes.ts';
import { Handset } from '../handset.ts';
import { frameworkProblem } from '../linking/frameworks.ts';
import { link } from '../linking/link.ts';
import type { Manifest, ViewSpec } from '../linking/manifest.ts';
import { loadStandIns } from '../linking/stand-ins.ts';
import { Network } from '../net/network.ts';
import { Storage } from '../storage.ts';
import { Images } from '../ui/images.ts';
import { Ui } from '../ui/ui.ts';
import { CORE_WIDGETS } from '../ui/widgets/index.ts';
import type { Runtimes } from '../worklets/runtimes.ts';
import { downloadBundle, type Bundle } from './bundle.ts';
import type { Channel } from './channel.ts';
import { JsContext } from './js-context.ts';
import { Missing } from './missing.ts';
import { installNativeSide } from './native-side.ts';
import type { CodeCache, LoadFailure, RunPlan, SystemApi } from './protocol.ts';
import { sealHostRealm } from './seal.ts';

const APP_ROOT = 1;
const LOGBOX_ROOT = 11;

/** One run of the app, from its bundle's download to the end of its thread. Native modules reach all they need through it. */
export class Run extends EventEmitter<{ url: [url: string] }> {
  readonly js: JsContext;
  readonly ui: Ui;
  readonly storage: Storage;
  readonly network: Network;
  readonly missing: Missing;
  /** What the project's packages declare, unless its folder is out of sight. */
  manifest?: Manifest;
  /** The props and events of the views that JS has no spec for. */
  readonly views = new Map<string, ViewSpec>();
  readonly expoClasses = createBaseClasses();
  /** React Native's own views, and those of the libraries that are loaded. */
  readonly widgets = { ...CORE_WIDGETS };
  /** What Nitro can create, by name. */
  readonly hybridObjects = new Map<string, () => object>();
  bundle?: Bundle;
  /** Set once the app has installed react-native-worklets. */
  worklets?: Runtimes;
  #script?: vm.Script;

  constructor(
    readonly plan: RunPlan,
    readonly system: Channel<SystemApi>,
  ) {
    super();
    const handset = new Handset(plan.config);
    this.js = new JsContext(this.log);
    this.storage = new Storage(plan.storageRoot, plan.packageName);
    this.network = new Network(handset, this.storage);
    this.missing = new Missing(this.js);
    this.ui = new Ui(this.js, handset, this.widgets, new Images((uri) => this.network.read(uri)));
    this.ui.on('keyboard', (shown) => system.tell('keyboardChanged', shown));
    this.ui.on('placeholder', (name) => this.missing.note(name));
  }

  log: Log = (...entry) => this.system.tell('log', ...entry);
  reload = (): void => this.system.tell('reload');

  setClipboard = (clipboard: string): void => {
    this.ui.configure({ ...this.ui.handset.config, clipboard });
    this.system.tell('setClipboard', clipboard);
  };

  /** Asks the user, unless the app has them all already. */
  async requestPermission(...names: string[]): Promise<boolean> {
    const isHeld = names.every((name) => this.ui.handset.config.permissions.includes(name));
    return isHeld || Boolean(await this.system.ask('requestPermission', ...names));
  }

  async download(): Promise<LoadFailure | undefined> {
    try {
      this.#link();
      const standIns = await loadStandIns(this.plan.configFile);
      const bundle = await downloadBundle(this.plan.bundleUrl);
      if ('message' in bundle) return bundle;
      this.bundle = bundle;
      this.ui.reactNativeMinor = (this.plan.debuggerVersion ?? bundle.version)?.minor ?? Infinity;
      await installNativeSide(this, standIns);
    } catch (error) {
      return { message: (error as Error).message, file: this.plan.configFile };
    }
    // After the libraries, whose imports may add to the built-ins, and before any code of the app's or a debugger's.
    sealHostRealm();
    return undefined;
  }

  #link(): void {
    const { project, cacheFolder } = this.plan;
    const warn = (text: string) => this.log('W', 'VirtualPhone', text);
    if (!project)
      return warn("The dev server's folder is not on this machine, so no package is linked. Give --project.");
    this.manifest = link(project, cacheFolder);
    const problem = frameworkProblem(this.manifest);
    if (problem) throw new Error(problem);
    for (const skipped of this.manifest.skipped) warn(`Skipped ${skipped.package}: ${skipped.problem}`);
  }

  async start(): Promise<string | undefined> {
    const { js, plan, bundle } = this;
    const cachedData = plan.codeCache?.digest === bundle?.digest ? plan.codeCache?.data : undefined;
    js.enter(() => {
      const script = new vm.Script(bundle?.source ?? '', { filename: plan.bundleUrl, cachedData });
      if (!cachedData) this.#script = script;
      script.runInContext(js.global, { displayErrors: false });
    });
    const { hostname, port, protocol } = new URL(plan.metro);
    js.call('HMRClient', 'setup', 'android', plan.entry, hostname, Number(port), true, protocol.slice(0, -1));
    const keys = js.global.RN$AppRegistry?.getAppKeys().filter((key) => key !== 'LogBox') ?? [];
    const component = plan.component ?? (keys.includes('main') ? 'main' : keys[0]);
    if (!component || !js.enter(() => this.#runSurface(component, APP_ROOT)))
      return js.firstError ?? 'The bundle registered no component with AppRegistry.';
    // React's first render is a task of its own.
    await new Promise((resolve) => js.post(() => resolve(undefined)));
    return undefined;
  }

  /** Taken after the first render, it also holds the functions that V8 compiled lazily. */
  compileCache(): CodeCache | undefined {
    return this.#script && this.bundle && { digest: this.bundle.digest, data: this.#script.createCachedData() };
  }

  showLogBox(visible: boolean): void {
    if (visible === Boolean(this.ui.surfaces.get(LOGBOX_ROOT)?.children.length)) return;
    if (visible) this.#runSurface('LogBox', LOGBOX_ROOT);
    else this.js.global.RN$stopSurface?.(LOGBOX_ROOT);
  }

  #runSurface(component: string, rootTag: number): void {
    this.js.global.RN$AppRegistry?.runApplication(component, this.js.copy({ rootTag, initialProps: {}, fabric: true }));
  }
}
