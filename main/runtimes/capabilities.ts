// What a runtime can do beyond logs, evaluation and reloading. A runtime omits what it lacks.
import type { ProfileApi } from '../../shared/probe/flows.ts';
import type { LifecycleApi } from '../../shared/probe/lifecycle.ts';
import type { NavigationApi } from '../../shared/probe/navigation.ts';
import type { Reaction, ScreenApi } from '../../shared/probe/screen.ts';
import type { ActionsReport, StateApi } from '../../shared/probe/stores.ts';
import type { Call } from '../base/call.ts';
import type { NetworkCapability } from './network.ts';
import type { ComponentsCapability } from './components.ts';
import type { DebuggerCapability } from './js/debugger.ts';

export type { ComponentsCapability, DebuggerCapability };

type Methods = Record<string, (...args: never) => unknown>;

/** Questions for the app's current run. Each waits out a start or reload that is under way. */
export interface Questions<Api extends Methods> {
  ask<Name extends keyof Api>(
    method: Name,
    args: Parameters<Api[Name]>,
    call: Call,
    answerTimeoutMs?: number,
  ): Promise<Awaited<ReturnType<Api[Name]>>>;
}

export type ScreenQuestions = ScreenApi &
  NavigationApi &
  Pick<LifecycleApi, 'rendered'> &
  Pick<ProfileApi, 'findSpinners' | 'isUnmounted' | 'describeControls'>;

/** The screen as the app itself knows it, which is faster and richer than the device's accessibility tree. */
export interface ScreenCapability extends Questions<ScreenQuestions> {
  onFocus(listener: () => void): Disposable;
  onRoute(listener: (path: string[]) => void): Disposable;
  /** Presses are told as they happen, because a handler may end the run. */
  onPress(listener: (press: Reaction) => void): Disposable;
}

/** Redux and other stores, storage and globals. */
export interface StoresCapability extends Questions<StateApi> {
  onActions(listener: (actions: ActionsReport) => void): Disposable;
}

export interface Capabilities {
  network: NetworkCapability;
  components: ComponentsCapability;
  screen: ScreenCapability;
  stores: StoresCapability;
  debugger: DebuggerCapability;
}
