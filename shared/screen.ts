import type { Point, Rect, Size } from './geometry.ts';

export type ElementKind = 'button' | 'text' | 'input' | 'switch' | 'image' | 'view';

/** One thing on screen. Geometry is in logical points from the screen's top left corner. */
export interface ScreenElement {
  /** Identifies the view for as long as it stays mounted. */
  key: string;
  kind: ElementKind;
  label: string;
  frame: Rect;
  /** Where a touch would reach it; absent when it is off screen or covered. */
  touchAt?: Point;
  /** What lies on top of it. */
  blockedBy?: string;
  testID?: string;
  component?: string;
  value?: string;
  checked?: boolean;
  disabled?: boolean;
  focused?: boolean;
  secure?: boolean;
}

export interface Route {
  /** Route names from the root navigator down. */
  path: string[];
  params?: string;
  paramNames?: string[];
}

export interface ScreenSnapshot {
  size: Size;
  route?: Route;
  elements: ScreenElement[];
  /** What the reader must know about this snapshot, such as a cut. */
  notes: string[];
}
