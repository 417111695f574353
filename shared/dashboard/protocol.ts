import type { ControlMethods, ControlPushes } from './live.ts';
import type { CoreMethods, CorePushes } from './core.ts';
import type { DoctorMethods } from './help.ts';
import type { FlowMethods, FlowPushes } from './flows.ts';
import type { InspectMethods } from './components.ts';
import type { NetworkMethods, NetworkPushes } from './network.ts';
import type { TerminalMethods, TerminalPushes } from './terminals.ts';

/** What the page can ask of the engine: each method takes one JSON value and answers one. */
export type Methods = CoreMethods &
  ControlMethods &
  TerminalMethods &
  NetworkMethods &
  InspectMethods &
  FlowMethods &
  DoctorMethods;

/** What the engine sends unasked, by topic. */
export type Pushes = CorePushes & ControlPushes & TerminalPushes & NetworkPushes & FlowPushes;

export type MethodName = keyof Methods;
export type ParamsOf<Name extends MethodName> = Parameters<Methods[Name]>[0];
export type ResultOf<Name extends MethodName> = ReturnType<Methods[Name]>;

export interface ViewerRequest {
  id: number;
  method: string;
  params?: unknown;
}

export type EngineMessage = { id: number; result?: unknown; error?: string } | { topic: keyof Pushes; data: unknown };

export const SOCKET_PATH = '/ws';
/** A page cannot set headers on a WebSocket, so its token travels as a subprotocol with this prefix. */
export const TOKEN_PROTOCOL = 'appglass.';
