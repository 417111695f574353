// Where secrets may be in a picture, given what the screen said before and after it was captured.
import { enclose, intersect, type Rect, type Size } from '../../../shared/geometry.ts';
import type { ShownText } from '../../../shared/probe/screen.ts';
import type { Vault } from '../../vault/vault.ts';

export interface Texts {
  size: Size;
  texts: ShownText[];
  /** It leaves out what is off the screen, as the system's tree does. */
  isOnlyVisible?: boolean;
  /** The system is moving whole screens, so no frame is where it is said to be. */
  isSliding?: boolean;
}

const MOVED_POINTS = 2;

export function showsSecret({ label, value, secure, revealed }: ShownText, vault: Vault): boolean {
  if (value && secure) return revealed === true;
  const shown = value || label;
  return vault.redact(shown) !== shown;
}

/** Whether the screen scrolled, or became another, between two readings. */
export function hasMoved(before: Texts, after: Texts): boolean {
  const frames = new Map(before.texts.map(({ key, frame }) => [key, frame]));
  const shifts = after.texts.flatMap(({ key, frame }) => {
    const was = frames.get(key);
    return was ? Math.abs(was.x - frame.x) + Math.abs(was.y - frame.y) : [];
  });
  return !shifts.length || shifts.some((shift) => shift > MOVED_POINTS);
}

/** `readings` come from one source, oldest first. A secret that moved is covered all along its way. */
export function secretBoxes(readings: Texts[], vault: Vault): Rect[] {
  const [first] = readings;
  const last = readings.at(-1);
  const keys = new Set(
    [...new Set(readings)].flatMap(({ texts }) => texts.flatMap((text) => (showsSecret(text, vault) ? text.key : []))),
  );
  if (!first || !last || !keys.size) return [];
  const ways = [...keys].map((key) => readings.flatMap(({ texts }) => texts.find((text) => text.key === key) ?? []));
  const isLost = last.isOnlyVisible && ways.some(({ length }) => length < readings.length) && hasMoved(first, last);
  const side = Math.max(last.size.width, last.size.height);
  if (isLost || readings.some(({ isSliding, size }) => isSliding === true || size.width !== last.size.width))
    return [{ x: 0, y: 0, width: side, height: side }];
  return ways.flatMap((way) => {
    const clips = way.flatMap(({ clip }) => clip ?? []);
    return (clips.length ? intersect(way.map(({ frame }) => frame).reduce(enclose), clips.reduce(enclose)) : []) ?? [];
  });
}
