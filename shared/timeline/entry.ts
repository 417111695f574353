import type { ActionEvent } from './action.ts';
import type { BuildEvent } from './build.ts';
import type { CallEvent } from './call.ts';
import type { ConnectionEvent } from './connection.ts';
import type { LogEvent } from './log.ts';
import type { RequestEvent } from './request.ts';
import type { RouteEvent } from './route.ts';
import type { TerminalEvent } from './terminal.ts';

export interface Events {
  call: CallEvent;
  log: LogEvent;
  connection: ConnectionEvent;
  route: RouteEvent;
  request: RequestEvent;
  build: BuildEvent;
  action: ActionEvent;
  terminal: TerminalEvent;
}

export type EventKind = keyof Events;

/** The app and the run of it that an event belongs to. */
export interface RunStamp {
  app?: string;
  epoch?: number;
}

export interface Stamp<Kind extends EventKind> extends RunStamp {
  kind: Kind;
  /** A letter and a number, such as `l31`. */
  id: string;
  /** The position among all events. */
  seq: number;
  time: number;
}

export type Entry<Kind extends EventKind = EventKind> = { [K in Kind]: Stamp<K> & Events[K] }[Kind];

export const ID_LETTERS: Record<EventKind, string> = {
  call: 'c',
  log: 'l',
  connection: 'k',
  route: 'v',
  request: 'r',
  build: 'b',
  action: 'd',
  terminal: 'x',
};
