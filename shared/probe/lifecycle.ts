import type { Platform } from '../apps.ts';
import type { ProbeReport } from './wire.ts';

export interface AppFacts {
  platform?: Platform;
  reactNativeVersion?: string;
  bundleUrl?: string;
}

export type LifecycleApi = {
  /** Names this JS context: it is the same after a reconnect and new after a reload. */
  runId(): string;
  /** Takes our hooks out of the app. The next call puts them back. */
  leave(): void;
  /** Resolves once the bundle has run. */
  booted(): Promise<AppFacts>;
  /** Resolves once React has put something on screen. */
  rendered(): Promise<void>;
  /** The reports that found no binding. */
  drain(): ProbeReport[];
  /** Writes a line to the device's log only, which tells twin devices apart. */
  markDeviceLog(text: string): void;
};
