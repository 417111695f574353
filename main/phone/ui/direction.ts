import type { Props } from './view.ts';

/** The direction of a whole app. As on Android, it is settled when the app loads. */
export interface AppDirection {
  isRtl: boolean;
  /** `left` and `right` in a style mean its start and its end. */
  swapsSides: boolean;
}

const SIDED = /^(left|right)$|^(margin|padding|border(?:Top|Bottom)?)(Left|Right)(Width|Color|Radius)?$/;
const LOGICAL: Record<string, string> = { left: 'start', right: 'end', Left: 'Start', Right: 'End' };

/** A style with `start` for each `left`, and `end` for each `right`. */
export const withSidesSwapped = (style: Props): Props =>
  Object.fromEntries(
    Object.entries(style).map(([key, value]) => [
      SIDED.test(key) ? key.replace(/left|right/i, (side) => LOGICAL[side] ?? side) : key,
      value,
    ]),
  );
