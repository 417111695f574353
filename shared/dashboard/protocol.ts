import type { BuildMethods } from './builds.ts';
import type { ComponentMethods } from './components.ts';
import type { CoreMethods, CorePushes } from './core.ts';
import type { FlowMethods, FlowPushes } from './flows.ts';
import type { HelpMethods } from './help.ts';
import type { LiveMethods, LivePushes } from './live.ts';
import type { NetworkMethods, NetworkPushes } from './network.ts';
import type { StoreMethods } from './stores.ts';
import type { TerminalMethods, TerminalPushes } from './terminals.ts';

/** What the page can ask of the engine: each method takes one JSON value and answers one. */
export type Methods = CoreMethods &
  LiveMethods &
  TerminalMethods &
  NetworkMethods &
  BuildMethods &
  ComponentMethods &
  StoreMethods &
  FlowMethods &
  HelpMethods;

/** What the engine sends unasked, by topic. */
export type Pushes = CorePushes & LivePushes & TerminalPushes & NetworkPushes & FlowPushes;

export type MethodName = keyof Methods;
export type ParamsOf<Name extends MethodName> = Parameters<Methods[Name]>[0];
export type ResultOf<Name extends MethodName> = ReturnType<Methods[Name]>;

/** The caller's id of every call that is made from a page. */
export const DEVELOPER_ID = 'developer';
export const SOCKET_PATH = '/ws';
/** A page cannot set headers on a WebSocket, so its token travels as a subprotocol with this prefix. */
export const TOKEN_PROTOCOL = 'appglass.';
