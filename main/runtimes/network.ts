// The `network` capability. A runtime tells what it sees of requests; the network feature records them.
import type { NetworkSettings, OutgoingRequest, RequestNews } from '../../shared/probe/network.ts';
import type { Call } from '../base/call.ts';

/** Who tells of a request, best first. Expo's inspector sends a second set of CDP events beside React Native's. */
export const SOURCES = ['probe', 'cdp', 'expo', 'sdk', 'dart'] as const;
export type Source = (typeof SOURCES)[number];

/** How complete a run's record is. */
export interface Coverage {
  /** Some source saw the run from its start. */
  isFromStart?: boolean;
  /** The app went on while Appglass was disconnected. */
  hadGap?: boolean;
  /** How many reports the app had no room for before Appglass listened. */
  droppedReports?: number;
  /** Rules reached the run after it began, and nothing saw which requests went out before them. */
  mayHaveMissedMocks?: boolean;
}

/** Takes the requests of one run. */
export interface RequestSink {
  /** `id` is the source's own name for the request. */
  tell(source: Source, id: string, news: RequestNews): void;
  /** Whether the response's body is still to be had from this source alone. */
  wantsBody(source: Source, id: string): boolean;
  /** Ends the requests whose outcome can no longer arrive: all, or all but the probe's that are `stillOpen`. */
  abandon(error: string, stillOpen?: string[]): void;
  /** Capture begins, or begins again after a reconnect. */
  beginCapture(): void;
  setCoverage(change: Coverage): void;
}

export type MockSettings = Omit<NetworkSettings, 'devPorts'>;

export interface Mocking {
  /** Says where the app's rules are read from, for every run from now on. */
  follow(read: () => MockSettings): void;
  /** Resolves when the app has the current rules, and will have them at its next start where the runtime allows. */
  deliver(call: Call): Promise<void>;
  /** Has capture and the rules in place before the first line of the next reload. False where that cannot be done. */
  prepareReload(call: Call): Promise<boolean>;
  /** Delivers in the background, if the app does not have the current rules. */
  refresh(): void;
  /** What NetInfo tells the app now; null when the app has not loaded it. */
  readNetInfo(call: Call): Promise<{ isConnected: boolean | null } | null>;
}

export interface Sending {
  /** Sends a request through the app's own network stack. Its record carries `sentBy`. */
  send(request: OutgoingRequest, sentBy: string, call: Call): Promise<void>;
  canStopAtRedirect(call: Call): Promise<boolean>;
  /** The sign-in token in the app's state. */
  findStoredToken(call: Call): Promise<string | null>;
}

export interface NetworkCapability {
  /** Starts capture. It is called once, before the runtime first connects. */
  capture(currentRun: () => RequestSink): void;
  /** Resolves once the current run's capture is in place, and has told what the app held for it. */
  readonly started?: Promise<void>;
  /** Resolves when what is on its way has been told. Omitted where the runtime's own `flush` fetches the requests. */
  flush?(): Promise<void>;
  readonly mocking?: Mocking;
  readonly sending?: Sending;
}
