import type { MockSpec, NetworkCondition } from '../network/mock.ts';
import type { FormPart, RequestEvent, SocketFrame } from '../timeline/request.ts';

import type { PathStep } from './stores.ts';

export const NETWORK_TOPIC = 'network';

/** A body as the app had it. Bytes are decoded in the engine, off the app's thread. */
export interface RawBody {
  text?: string;
  base64?: string;
  parts?: FormPart[];
  bytes?: number;
  contentType?: string;
  truncated?: boolean;
  note?: string;
}

/** News of one request. The first has `startedAt`, by the device's clock. Header names are in lower case. */
export interface RequestNews extends Partial<
  Omit<RequestEvent, 'requestBody' | 'responseBody' | 'stack' | 'frames' | 'frameCount' | 'wasStopped'>
> {
  startedAt?: number;
  requestBody?: RawBody;
  responseBody?: RawBody;
  /** More of a streamed response, and the size so far. */
  chunk?: RawBody;
  frame?: SocketFrame;
  stack?: string;
  /** The request's headers as the native stack sent them, with cookies and its own additions. */
  wireHeaders?: Record<string, string>;
  /** Where it goes, when a mock has taken operations out of `url`. */
  sentUrl?: string;
  /** How long a mock holds it back from the network; null when it never gets there. */
  heldMs?: number | null;
}

export interface NetworkReport extends Omit<RequestNews, 'isMockable'> {
  id: number;
}

export interface ArmedRule {
  id: string;
  /** Changes when the rule's count starts afresh. */
  key: string;
  spec: MockSpec;
  /** The paths of `set` and `remove`, parsed. */
  steps: Record<string, PathStep[]>;
  /** The words that a server sends with its status. */
  statusText: string;
  hits: number;
}

export interface NetworkSettings {
  rules: ArmedRule[];
  condition?: NetworkCondition;
  blocksWrites?: boolean;
  devPorts: string[];
}

export interface CaptureState {
  /** Whether capture, and the settings, were in place before the app's first line. */
  capturedFromStart: boolean;
  mockedFromStart: boolean;
  /** The requests that have not ended. */
  open: number[];
  /** How many reports there was no room to hold until the engine listened. */
  droppedReports: number;
}

export interface OutgoingRequest {
  method: string;
  url: string;
  headers: Record<string, string>;
  body?: string;
  parts?: FormPart[];
  /** A redirect is the answer, and is not followed. Only for a stack that `canStopAtRedirect`. */
  stopsAtRedirect?: boolean;
}

export type NetworkApi = {
  /** The settings have no effect while the probe's hooks are out. */
  setNetwork(settings: NetworkSettings): void;
  /** Starts the reports, beginning with those held so far. */
  watchNetwork(): CaptureState;
  /** What NetInfo tells the app now; null when the app has not loaded it. */
  readNetInfo(): Promise<{ isConnected: boolean | null } | null>;
  /** Sends a request through the app's own `fetch`. Its reports carry `sentBy`. */
  sendRequest(request: OutgoingRequest, sentBy: string): void;
  /** Whether the app's `fetch` is known to leave a redirect to its caller when asked. React Native's own never does. */
  canStopAtRedirect(): boolean;
  /** What the execbro SDK recorded before our capture began; null in an app without it. */
  readSdkRequests(): (RequestNews & { id: string })[] | null;
  /** The sign-in token in the state of a Redux or Zustand store. */
  findStoredToken(): string | null;
};
