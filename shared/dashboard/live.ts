import type { Still } from '../film.ts';
import type { Rect, Size } from '../geometry.ts';
import type { ResultImage } from '../tools.ts';
import type { Trace } from '../trace.ts';

export interface Frame {
  app: string;
  time: number;
  jpegBase64: string;
  /** The size of a delivered screenshot, which all coordinates refer to. */
  space: Size;
}

/** What a note points at: an element of an app's screen, or an entry of the timeline. */
export type NoteSubject =
  | { kind: 'element'; app: string; label: string; ref?: string; component?: string; source?: string }
  | { kind: 'request' | 'log' | 'call'; id: string };

export const MAX_NOTE_CHARS = 2000;

export interface ControlState {
  paused: boolean;
  readOnly: boolean;
  /** How long a paused call waits before the agent is told. */
  holdMs: number;
  /** Notes that no agent has been given yet. */
  waitingNotes: { id: number; text: string }[];
}

export interface DemoState {
  status: 'idle' | 'starting' | 'running' | 'failed';
  /** The step that it is at, or why it failed. */
  detail?: string;
}

/** An element that the developer can point at, in screenshot pixels. */
export interface PointableElement {
  ref: string;
  kind: string;
  label: string;
  frame: Rect;
  component?: string;
  focused?: boolean;
  secure?: boolean;
  /** Whether the app itself says when a touch arrives, which an accessibility tree cannot. */
  reportsTouches?: boolean;
}

export type LiveMethods = {
  /** Starts frames of one app's screen, or stops them. */
  'frames.watch'(params: { app?: string }): void;
  /** While on, the screen is kept around actions: with `everyScreen`, also those that come back to back. */
  'frames.record'(params: { on: boolean; everyScreen?: boolean }): void;
  /** A still or a picture from a result; undefined once it has been dropped. */
  'film.image'(params: { id: string }): ResultImage | undefined;
  'trace.export'(params: undefined): Trace;
  'trace.read'(params: { file: string }): Trace;
  'control.set'(params: { paused?: boolean; readOnly?: boolean }): void;
  /** False when the call had already ended. */
  'calls.cancel'(params: { id: string }): boolean;
  'notes.add'(params: { text: string; subject?: NoteSubject }): void;
  'notes.withdraw'(params: { id: number }): void;
  /** What is on an app's screen now. It leaves no call on the timeline. */
  'screen.elements'(params: { app: string }): PointableElement[];
  'demo.start'(params: undefined): void;
  'demo.stop'(params: undefined): void;
};

export type LivePushes = { frame: Frame; stills: Still[]; control: ControlState; demo: DemoState };
