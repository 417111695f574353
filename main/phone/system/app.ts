import { createHash } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Log } from '../adb/logcat.ts';
import { traitsOf, type Traits, type Version } from '../debugger/versions.ts';
import { CONFIG_FILE } from '../linking/config-file.ts';
import { isOwnLink } from '../links.ts';
import type { CodeCache, ExpoManifest, LoadFailure, SystemApi } from '../run/protocol.ts';
import { askLaunch, type Launch } from './dev-server.ts';
import { untilWorthRetrying, watchForEdit } from './recovery.ts';
import { RunThread } from './run-thread.ts';
import type { System } from './system.ts';

export interface AppOptions {
  metro: URL;
  entry: string;
  packageName: string;
  /** The AppRegistry key to run; the first registered by default. */
  component?: string;
  /** Where the packages and the config file are; by default, the folder that the dev server names. */
  project?: string;
  /** Offer Page.addScriptToEvaluateOnNewDocument whatever the bundle's version. */
  startScripts?: boolean;
  /** Imitate the debugger of this React Native version, whatever the bundle's. */
  debuggerVersion?: Version;
  /** Reload as Expo Go does, in a new host with a new page, and what becomes of the old page. */
  newHostOnReload?: 'removed' | 'listed';
  workerFile: string;
  /** Where the manifests of projects are kept. */
  cacheFolder: string;
}

/** Why the app is not running as it should. */
export interface Trouble {
  title: string;
  message: string;
}

interface AppEvents {
  /** A launch or a reload begins. The run before it, if any, is still there. */
  loading: [];
  /** The phone has joined a network anew, which leaves its open connections dead. */
  networkChanged: [];
  /** The whole process is gone. */
  killed: [];
  contextCreated: [thread: RunThread];
  contextDestroyed: [runId: number];
  debuggerEvent: [sessionId: string, message: object];
  hostEvent: [method: string, params: object];
  trouble: [trouble: Trouble | undefined];
}

/** Stands for the app's version until its first bundle has arrived. */
const USUAL_VERSION = { major: 0, minor: 86, patch: 0 };
const HEARTBEAT_MS = 1000;
/** Android waits 5 s for input; a large bundle on a slow machine needs longer to start. */
const UNRESPONSIVE_BEATS = 10;
/** Preparing the next run waits until this one has drawn itself. */
const PREPARE_AFTER_MS = 400;

/** The app's process as the system sees it: launched, reloaded run after run, watched, and killed. */
export class App extends EventEmitter<AppEvents> {
  readonly metro: URL;
  readonly packageName: string;
  readonly deviceId: string;
  thread?: RunThread;
  pid?: number;
  initialUrl?: string;
  keyboardShown = false;
  /** The React Native version that the debugger imitates. */
  version?: Version;
  /** Counts up with each run. */
  runId = 0;
  trouble?: Trouble;
  #spare?: RunThread;
  #codeCache?: CodeCache;
  #manifest?: ExpoManifest;
  #lastPid = 4000;
  #run = new AbortController();

  constructor(
    readonly options: AppOptions,
    private readonly system: System,
    serial: string,
  ) {
    super();
    this.setMaxListeners(0);
    this.metro = options.metro;
    this.version = options.debuggerVersion;
    this.packageName = options.packageName;
    this.deviceId = createHash('sha1').update(`${this.packageName}-${serial}`).digest('hex');
  }

  get traits(): Traits {
    return traitsOf(this.version ?? USUAL_VERSION);
  }

  log: Log = (priority, tag, message) => this.system.logcat.write(priority, tag, message, this.pid ?? 0);

  /** Launches or reloads. Resolves when the app has had its first run, or has failed to. */
  async start(): Promise<void> {
    this.pid ??= ++this.#lastPid;
    this.emit('loading');
    this.#unload();
    const { signal } = (this.#run = new AbortController());
    const thread = this.#spare ?? this.#newThread();
    this.#spare = undefined;
    signal.addEventListener('abort', () => thread.stop());
    thread.onError = (error) => this.system.crash(`java.lang.RuntimeException: ${error.stack ?? error.message}`);
    const launch = await askLaunch(this.metro, this.options.entry, this.packageName).catch((error: Error) => error);
    if (signal.aborted) return;
    if (launch instanceof Error) return this.#failedToLoad({ message: launch.message }, this.options.project, signal);
    this.thread = thread;
    this.#manifest = launch.manifest;
    const failure = await thread.calls.ask('download', this.#plan(launch));
    if (signal.aborted) return;
    if (failure) return this.#failedToLoad(failure, launch.projectRoot, signal);
    thread.hasContext = true;
    this.emit('contextCreated', thread);
    const unresponsive = this.#watch(thread, launch, signal);
    const error = await Promise.race([thread.calls.ask('start'), unresponsive]);
    if (signal.aborted) return;
    if (error) {
      this.#report({ title: 'The app threw an error at start', message: error });
      watchForEdit(this.metro, launch.bundleUrl, () => void this.start(), signal);
    }
    setTimeout(() => void (signal.aborted || this.#prepareNextRun(thread)), PREPARE_AFTER_MS);
  }

  stop(): void {
    this.pid = undefined;
    this.initialUrl = undefined;
    // A process that has died tells its debuggers nothing, so their sockets go before its context does.
    this.emit('killed');
    this.#unload();
  }

  handlesLink(url: string): boolean {
    return isOwnLink(url, this.packageName, this.#manifest);
  }

  #plan({ projectRoot, ...launch }: Launch) {
    const { packageName, deviceId, initialUrl, options, system } = this;
    const folder = options.project ?? projectRoot;
    const configFile = folder && path.join(folder, CONFIG_FILE);
    return {
      ...launch,
      runId: ++this.runId,
      metro: this.metro.origin,
      packageName,
      deviceId,
      initialUrl,
      component: options.component,
      storageRoot: system.storage.root,
      project: folder && existsSync(folder) ? folder : undefined,
      cacheFolder: options.cacheFolder,
      configFile: configFile && existsSync(configFile) ? configFile : undefined,
      config: system.handset.config,
      codeCache: this.#codeCache,
      debuggerVersion: options.debuggerVersion,
    };
  }

  #newThread(): RunThread {
    return new RunThread(this.options.workerFile, {
      log: this.log,
      reload: () => void this.start(),
      goHome: () => this.system.configure({ foreground: false }),
      crash: (exception) => this.system.crash(exception),
      keyboardChanged: (shown) => void (this.keyboardShown = shown),
      die: (fault) => this.system.endByFault(fault),
      bundleArrived: (version) => void (this.version = version),
      hostEvent: (method, params) => void this.emit('hostEvent', method, params),
      debuggerEvent: (sessionId, message) => void this.emit('debuggerEvent', sessionId, message),
      requestPermission: (...names) => this.system.requestPermission(...names),
      setClipboard: (clipboard) => this.system.configure({ clipboard }),
    } satisfies SystemApi);
  }

  async #prepareNextRun(thread: RunThread): Promise<void> {
    this.#spare ??= this.#newThread();
    this.#codeCache = (await thread.calls.ask('compileCache')) ?? this.#codeCache;
  }

  #failedToLoad({ message, file }: LoadFailure, projectRoot: string | undefined, signal: AbortSignal): void {
    this.#report({ title: 'Unable to load script', message });
    const suspects = this.thread
      ? [file, 'package.json'].flatMap((name) => (name ? path.resolve(projectRoot ?? '', name) : []))
      : [];
    // It is rejected only when another run has begun.
    untilWorthRetrying(this.metro, suspects, signal).then(
      () => void (signal.aborted || this.start()),
      () => {},
    );
  }

  /** Reports a thread that stops answering, and takes that back when it answers again. Resolves at the first report. */
  #watch(thread: RunThread, { bundleUrl }: Launch, signal: AbortSignal): Promise<undefined> {
    return new Promise((resolve) => {
      let missedBeats = 0;
      let stall: AbortController | undefined;
      const answered = () => {
        missedBeats = 0;
        if (stall && !signal.aborted) this.#report(undefined);
        stall?.abort();
        stall = undefined;
      };
      const heartbeat = setInterval(() => {
        if (thread.isPaused) return;
        if (missedBeats++ === 0) void thread.calls.ask('ping').then(answered);
        if (missedBeats !== UNRESPONSIVE_BEATS) return;
        this.system.logNotResponding();
        this.#report({
          title: `${this.packageName} isn't responding`,
          message: 'Its JavaScript has not yielded for 10 seconds. Saving a fix reloads it.',
        });
        stall = new AbortController();
        watchForEdit(this.metro, bundleUrl, () => void this.start(), stall.signal);
        resolve(undefined);
      }, HEARTBEAT_MS);
      signal.addEventListener('abort', () => clearInterval(heartbeat));
    });
  }

  #report(trouble: Trouble | undefined): void {
    this.trouble = trouble;
    if (trouble) this.log('E', 'ReactNative', `${trouble.title}: ${trouble.message}`);
    this.emit('trouble', trouble);
  }

  #unload(): void {
    const hadContext = this.thread?.hasContext;
    this.#run.abort();
    this.thread = undefined;
    this.keyboardShown = false;
    if (hadContext) this.emit('contextDestroyed', this.runId);
    if (this.trouble) this.#report(undefined);
  }
}
