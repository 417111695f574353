import type { Platform } from '../apps.ts';

/** The probe takes its hooks out when it has had no call for three of these. */
export const HEARTBEAT_MS = 5000;

/** Reported when the hooks go back in after that. */
export const LAPSED_TOPIC = 'lapsed';

export interface AppFacts {
  platform?: Platform;
  reactNativeVersion?: string;
  bundleUrl?: string;
}

export interface Greeting {
  /** Names this JS context: it is the same after a reconnect and new after a reload. */
  runId: string;
  /** The device's clock, which also stamps console events. */
  time: number;
  engine: 'hermes-v1' | 'hermes' | 'other';
}

export type LifecycleApi = {
  greet(): Greeting;
  /** Sends a report under `topic`, which shows that reports arrive. */
  echo(topic: string): { hasDevTools: boolean };
  /** Sends a report under `topic`, then keeps the JS thread until `release` is called or the time is up. */
  hold(topic: string, maxMs: number): void;
  /** Takes our hooks out of the app. The next call puts them back. */
  leave(): void;
  /** Resolves once the bundle has run. */
  booted(): Promise<AppFacts>;
  /** Resolves once React has put something on screen. */
  rendered(): Promise<void>;
  /** The standing warning that the app or its host gives about itself. */
  readNotice(): string | undefined;
  /** Writes a line to the device's log only, which tells twin devices apart. */
  markDeviceLog(text: string): void;
};
