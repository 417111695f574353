import type { MessagePort } from 'node:worker_threads';
import type { Point } from '../../../shared/geometry.ts';
import type { Log } from '../adb/logcat.ts';
import type { Configuration } from '../handset.ts';

/** What a debugger has asked for, which outlasts each run. */
export interface DebuggerState {
  enabled: Set<string>;
  bindings: Set<string>;
  startScripts: Map<string, string>;
}

export interface CdpRequest {
  id: number;
  method: string;
  params?: Record<string, unknown>;
}

export interface ExpoManifest {
  launchAsset: { url: string };
  extra: {
    expoGo: { mainModuleName: string };
    expoClient?: { scheme?: string | string[]; android?: { package?: string } };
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
  /** The project's file of stand-ins, if it has one. */
  configFile?: string;
  config: Configuration;
  codeCache?: CodeCache;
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
  touch(phase: TouchPhase, finger: number, at: Point): Promise<void>;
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
  attachDebugger(sessionId: string, state: DebuggerState): void;
  debuggerRequest(sessionId: string, request: CdpRequest, state: DebuggerState): Promise<object>;
  detachDebugger(sessionId: string): void;
}

/** What a run asks of the system. */
export interface SystemApi {
  log: Log;
  reload(): void;
  goHome(): void;
  crash(exception: string): void;
  keyboardChanged(shown: boolean): void;
  /** The bundle is here, and is of this React Native version. */
  bundleArrived(minor: number): void;
  debuggerEvent(sessionId: string, message: object): void;
  /** Shows Android's permission dialog, and answers whether it was granted. */
  requestPermission(name: string): Promise<boolean>;
}

export interface WorkerPorts {
  calls: MessagePort;
  /** Screen reads have a port of their own, so that they can be served in the middle of the app's code. */
  reads: MessagePort;
}

/** The worker's global that serves waiting screen reads. */
export const SERVE_READS = 'serveScreenReads';
