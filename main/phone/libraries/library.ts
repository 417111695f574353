import type { BaseClasses } from '../expo/classes.ts';
import type { ViewSpec } from '../linking/manifest.ts';
import type { NativeModules } from '../modules/host.ts';
import type { Run } from '../run/run.ts';
import type { Widget } from '../ui/view.ts';

/** What a library knows of the package that it stands for. The app's own global object is `run.js.global`. */
export interface Linked {
  /** The installed version. It is unknown when the phone cannot see the project's folder. */
  version?: string;
  /** The package's folder on the host, on the same condition. */
  folder?: string;
  /** Makes and gives a host folder of the library's own. It lies in the app's data, so `clearState` clears it. */
  dataFolder(): string;
  /** The base classes of Expo modules, such as `SharedObject`. */
  expo: BaseClasses;
  /** Sends an event from the Expo module of this name. Other modules use `run.js.emit`. */
  emitExpo(module: string, event: string, payload?: unknown): void;
}

/** It runs before the bundle and before Node's built-ins are frozen, so it may import an engine. */
type Part<T> = (run: Run, linked: Linked) => T | Promise<T>;

/**
 * The native half of one package, or a part of it. It loads only when the project has that package in one of its
 * `versions`, and what it leaves out is served by the generic module. Several libraries may name one package, each for some versions or for some of its modules.
 */
export interface Library {
  package: string;
  /** A semver range. */
  versions: string;
  /** It only gets the package through its start, so `phone --check` still lists that. */
  isPartial?: boolean;
  /** TurboModules and NativeModules, by their native name. */
  modules?: Part<NativeModules>;
  expoModules?: Part<NativeModules>;
  /** Native views, by their native name. An Expo module's is `ViewManagerAdapter_MODULE`, or `…_MODULE_VIEW`. */
  widgets?: Record<string, Widget> | Part<Record<string, Widget>>;
  /** Props and events that a view has beyond those that its package declares. */
  views?: Record<string, ViewSpec>;
}
