// What a tool needs to say how a flow would do its call again.
import type { Point, Size } from '../../shared/geometry.ts';
import type { CallFacts, CallTarget } from '../../shared/timeline/call.ts';

type Fields = Record<string, unknown>;

export interface FlowStep {
  command: string;
  input: Fields;
}

/** One call, and what the steps before it have left. */
export interface Recording {
  target: CallTarget;
  facts: CallFacts;
  /** The size of a screenshot, which the call's coordinates refer to. */
  size: Size;
  /** The steps of the mocks in force, by their ids. */
  mocks: Map<string, FlowStep>;
  /** Notes what this call leaves focused, and says whether the call before it did the same. */
  focus(selector: Fields | undefined): boolean;
}

export const ERASE_ALL = 1000;

/** Maestro's names of keys, and Android's. */
export const MAESTRO_KEYS: Record<string, string> = {
  enter: 'ENTER',
  backspace: 'DEL',
  back: 'BACK',
  home: 'HOME',
  lock: 'POWER',
  power: 'POWER',
  tab: 'TAB',
  escape: 'ESCAPE',
  'volume up': 'VOLUME_UP',
  'volume down': 'VOLUME_DOWN',
  'remote dpad up': 'DPAD_UP',
  'remote dpad down': 'DPAD_DOWN',
  'remote dpad left': 'DPAD_LEFT',
  'remote dpad right': 'DPAD_RIGHT',
  'remote dpad center': 'DPAD_CENTER',
  'remote media play pause': 'MEDIA_PLAY_PAUSE',
  'remote media stop': 'MEDIA_STOP',
  'remote media next': 'MEDIA_NEXT',
  'remote media previous': 'MEDIA_PREVIOUS',
  'remote media rewind': 'MEDIA_REWIND',
  'remote media fast forward': 'MEDIA_FAST_FORWARD',
};

export const step = (command: string, input: Fields = {}): FlowStep => ({ command, input });

/** For a tool that no flow command stands for, and that a flow should still call again. */
export const asPlainCall = (): undefined => undefined;

/** Text as a pattern that matches only itself. */
export const literal = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

export const percent = ({ x, y }: Point, { width, height }: Size): string =>
  `${Math.round((100 * x) / width)}%,${Math.round((100 * y) / height)}%`;

export function selectorOf({ target: { selector, path }, size }: Recording): Fields | undefined {
  const { testID, text, index } = selector ?? {};
  if (testID ?? text) return { id: testID && literal(testID), text: text && literal(text), index };
  return path?.[0] && { point: percent(path[0], size) };
}

/** A tool clears its own way to an element, where a flow has to say how. Undefined when it cannot: an index counts what is in sight. */
export function wayTo(selector: Fields | undefined, { cleared = {} }: CallTarget): FlowStep[] | undefined {
  if (cleared.scrolled && (!selector || selector.point || selector.index !== undefined)) return undefined;
  return [
    ...(cleared.keyboard ? [step('hideKeyboard')] : []),
    ...(cleared.scrolled
      ? [step('scrollUntilVisible', { element: selector, direction: cleared.scrolled.toUpperCase() })]
      : []),
  ];
}

/** The name in a text that is one masked secret and nothing else. */
export const secretIn = (text: unknown): string | undefined => /^\[secret:([\w.-]+)\]$/.exec(String(text))?.[1];
