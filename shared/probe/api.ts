import type { EvaluateApi } from './evaluate.ts';
import type { BundleApi } from './builds.ts';
import type { ComponentApi } from './components.ts';
import type { LivePointsApi, PointsApi } from './debugger.ts';
import type { FatalApi, LogBoxApi } from './logbox.ts';
import type { NavigationApi } from './navigation.ts';
import type { StateApi } from './stores.ts';
import type { LifecycleApi } from './lifecycle.ts';
import type { NetworkApi } from './network.ts';
import type { ProfileApi } from './flows.ts';
import type { ScreenApi } from './screen.ts';
import type { TimersApi } from './timers.ts';

/** Everything that the engine can ask of the probe. Arguments and results cross as JSON. */
export type ProbeApi = LifecycleApi &
  EvaluateApi &
  ScreenApi &
  NetworkApi &
  ComponentApi &
  BundleApi &
  StateApi &
  NavigationApi &
  LogBoxApi &
  FatalApi &
  ProfileApi &
  PointsApi &
  TimersApi;

/** What `Runtime.callFunctionOn` reaches: `show` takes live values, and the others must run while the thread is held or paused. */
export interface LiveApi extends LivePointsApi {
  /** Returns a `Shown` for each value, as JSON. */
  show(...values: unknown[]): string;
  /** Ends the hold with this topic, even one that has yet to begin. */
  release(topic: string): void;
}
