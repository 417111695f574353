import type { MessagePort } from 'node:worker_threads';
import type { Point } from '../../../shared/geometry.ts';
import type { Log } from '../adb/logcat.ts';
import type { Version } from '../debugger/versions.ts';
import type { Configuration } from '../handset.ts';

export interface CdpRequest {
  id: number;
  method: string;
  params?: Record<string, unknown>;
}

export interface CdpError {
  code: number;
  message: string;
}

export interface BreakpointPlace {
  url?: string;
  lineNumber: number;
  columnNumber?: number;
  condition?: string;
}

/** What reaches Hermes by interrupting the app's code: all of a session's life but its evaluations. */
export type DebuggerTask = { sessionId: string } & (
  | { kind: 'open'; enabled: Set<string>; breakpoints: Map<string, BreakpointPlace> }
  | { kind: 'close' }
  | {
      kind: 'command';
      request: CdpRequest;
      /** The id for the breakpoint that the request sets, which later runs keep. */
      breakpointId?: string;
      /** A `Runtime.evaluate` was running when it arrived. A real interrupt would have landed there, however late ours does. */
      cameInEvaluation: boolean;
      /** It never ends the process. */
      isSpared: boolean;
    }
);

/** What a page's sessions have enabled between them. */
export interface HostState {
  /** Some session has both the Runtime and the Log domain on. */
  hasActiveSession: boolean;
  tracesNetwork: boolean;
}

/** The ways in which a debugger gets a Hermes app killed. */
export type NativeFault = 'interruptedPromise' | 'brokenUtf8' | 'lowMemory';

export interface ExpoManifest {
  launchAsset: { url: string };
  extra: {
    expoGo: { mainModuleName: string };
    expoClient?: {
      name?: string;
      version?: string;
      scheme?: string | string[];
      android?: { package?: string; version?: string; versionCode?: number; googleServicesFile?: string };
    };
  };
}

/** V8's compiled form of one bundle. */
export interface CodeCache {
  digest: string;
  data: Uint8Array;
}

/** All that one run of the app starts from. */
export interface RunPlan {
  /** Counts up with each run, and is its context's id for debuggers. */
  runId: number;
  metro: string;
  bundleUrl: string;
  entry: string;
  manifest?: ExpoManifest;
  packageName: string;
  deviceId: string;
  component?: string;
  initialUrl?: string;
  storageRoot: string;
  /** The project's folder, if it is known. */
  project?: string;
  /** Where the manifests of projects are kept. */
  cacheFolder: string;
  /** The project's file of stand-ins, if it has one. */
  configFile?: string;
  config: Configuration;
  codeCache?: CodeCache;
  /** The React Native version whose debugger to imitate, if not the bundle's. */
  debuggerVersion?: Version;
}

export interface LoadFailure {
  message: string;
  /** The source file that the dev server blames. */
  file?: string;
}

export type TouchPhase = 'down' | 'move' | 'up' | 'cancel';

/** A screen that can be read. The answers need no turn of the event loop. */
export interface ScreenReads {
  /** RGBA. */
  pixels(): ArrayBuffer;
  hierarchy(): string;
}

/** A screen that takes input. Points are in dp. */
export interface ScreenInput {
  /** With `timeMs`, a stroke's speed does not depend on when its points arrive. */
  touch(phase: TouchPhase, finger: number, at: Point & { timeMs?: number }): Promise<void>;
  pressKey(name: string, held: string[]): Promise<void>;
  type(text: string): Promise<void>;
}

/** What the system asks of a run. */
export interface RunApi extends ScreenInput {
  download(plan: RunPlan): Promise<LoadFailure | undefined>;
  /** Runs the bundle and mounts the app. Answers with the error that stopped it, if one did. */
  start(): Promise<string | undefined>;
  compileCache(): CodeCache | undefined;
  configure(config: Configuration): void;
  openUrl(url: string): void;
  emit(event: string): void;
  ping(): void;
  /** Runs the debugger tasks up to this number, unless an interrupt has. */
  runDebuggerTasks(number: number): void;
  evaluate(sessionId: string, request: CdpRequest): void;
  followHost(state: HostState): void;
  addBinding(name: string): void;
  runStartScript(source: string): void;
  responseBody(requestId: string): string | undefined;
}

/** What a run asks of the system. */
export interface SystemApi {
  log: Log;
  reload(): void;
  goHome(): void;
  crash(exception: string): void;
  keyboardChanged(shown: boolean): void;
  die(fault: NativeFault): void;
  /** The bundle is here, and the debugger is that of this React Native version. */
  bundleArrived(version: Version): void;
  /** An event for every session that has asked for it. */
  hostEvent(method: string, params: object): void;
  debuggerEvent(sessionId: string, message: object): void;
  setClipboard(text: string): void;
  /** Shows Android's dialog for permissions that go together, and answers whether they were granted. */
  requestPermission(...names: string[]): Promise<boolean>;
}

export interface WorkerPorts {
  calls: MessagePort;
  /** Screen reads have a port of their own, so that they can be served in the middle of the app's code. */
  reads: MessagePort;
  /** Carries each `DebuggerTask`, for the same reason. */
  tasks: MessagePort;
  cells: SharedArrayBuffer;
}

/** The worker's global that serves waiting screen reads. */
export const SERVE_READS = 'serveScreenReads';
/** The worker's global that runs waiting debugger tasks. */
export const SERVE_TASKS = 'serveDebuggerTasks';
