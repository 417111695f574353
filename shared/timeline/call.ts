import type { Point, Rect } from '../geometry.ts';

export interface Caller {
  /** Labels a session; it grants nothing. */
  id: string;
  name: string;
  role: 'agent' | 'developer';
  /** The folder that the caller's relative paths start from. */
  cwd?: string;
}

/** `read` changes nothing, `act` drives an app or device and waits its turn there, `change` alters anything else. */
export type Effect = 'read' | 'act' | 'change';

/** What an action was aimed at, in screenshot pixels. */
export interface CallTarget {
  label?: string;
  frame?: Rect;
  /** The finger's way: one point for a tap. */
  path?: Point[];
  /** The steadiest selector that matched this element alone. */
  selector?: { testID?: string; text?: string; index?: number };
  secure?: boolean;
  /** The text that was typed there only looks as if it held a secret's marker. */
  isVerbatim?: boolean;
  /** What was done to reach it. `scrolled` is the side that it came in from: `down` for a row further down. */
  cleared?: { keyboard?: boolean; scrolled?: 'up' | 'down' | 'left' | 'right' };
}

/** What a flow that is recorded later needs to know of a call's outcome. */
export interface CallFacts {
  /** The mock that it added. */
  mockId?: string;
  /** Whether the app went to another route. */
  changedRoute?: boolean;
  /** The plain texts that its result showed on the screen, in reading order. */
  shownTexts?: string[];
}

export interface CallEvent {
  tool: string;
  /** The call in plain words. */
  phrase?: string;
  facts?: CallFacts;
  effect: Effect;
  caller: Caller;
  /** The call that this one is a step of. */
  parent?: string;
  args: unknown;
  status: 'running' | 'ok' | 'failed';
  target?: CallTarget;
  /** The text exactly as the caller got it. */
  result?: string;
  /** What the developer said or did, as it was sent with the result. */
  notes?: string[];
  /** True while the call waits for Resume. */
  held?: boolean;
  /** How long it waited for Resume. `durationMs` leaves that out. */
  heldMs?: number;
  /** Where the timeline stood when the call got its device, if it needed one. */
  afterSeq?: number;
  /** Where the timeline stood when the call ended. Traces of earlier versions have neither number. */
  lastSeq?: number;
  errorCode?: string;
  imageCount?: number;
  durationMs?: number;
}
