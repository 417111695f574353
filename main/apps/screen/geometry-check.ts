// Checking a runtime's frames against the device, before a touch is aimed by them.
import type { Point } from '../../../shared/geometry.ts';
import type { Frames, ScreenElement } from '../../../shared/screen.ts';
import type { Call } from '../../base/call.ts';
import type { App } from '../app.ts';
import { compareFrames, isNear, NO_OFFSET, type Comparison } from './anchors.ts';
import { hasMoved } from './changes.ts';
import { readScreen, readTreeToCheck, type Screen } from './screen.ts';

/** How the check asks the app, within the action that needs it. */
export interface Asking {
  readAgain(): Promise<Screen>;
  call: Call;
}

/** How far off the frames are, or why that is not known. Neither is set when another window came in front meanwhile. */
interface Finding {
  error?: Point;
  obstacle?: string;
}

/** A window that is sliding in is somewhere else at each look. */
const MAX_LOOKS = 4;
const NOTHING_IN_COMMON = 'The accessibility tree has no element in common with the app.';

/** Compares the elements that stood still from `before` to `after`, between which the system's tree was read. */
function compareStill(before: Screen, after: Screen, system: ScreenElement[]): Comparison | undefined {
  const { overlay, frames } = after;
  const earlier = new Map(before.elements.map((element) => [element.key, element]));
  // A native control or a link has no measured frame of its own.
  const inFront = after.elements.filter(
    ({ native, inText, blockedBy }) => !native && !inText && (!overlay || blockedBy !== overlay),
  );
  const still = new Set<ScreenElement>(
    inFront.filter((element) => {
      const was = earlier.get(element.key);
      return was && !hasMoved(was, element) && element.touchAt && (!element.approximate || frames?.isEstimated);
    }),
  );
  return compareFrames(inFront, system, (element) => still.has(element));
}

/** An error is believed once two looks in a row show it. */
async function checkByTree(start: Screen, asking: Asking): Promise<Finding> {
  const { app } = start;
  const { geometry } = app;
  let lastError: Point | undefined;
  for (let look = 0, before = start; look < MAX_LOOKS; look++) {
    const system = await readTreeToCheck(app, asking.call);
    if (system instanceof Error) return { obstacle: system.message };
    const after = await asking.readAgain();
    if (after.frames?.window !== before.frames?.window) return {};
    const comparison = compareStill(before, after, system);
    if (!comparison) {
      geometry.learnNativeControls(after, system);
      geometry.markStrays(after, []);
      // A window that has been checked stays so when the tree was wanted for one element.
      return geometry.needsCheck(after) ? { obstacle: NOTHING_IN_COMMON } : {};
    }
    const { error, strays } = comparison;
    if (error === NO_OFFSET || (lastError && isNear(error, lastError))) {
      geometry.correct(after, error);
      geometry.markStrays(after, strays);
      // A correction moves the estimates of native controls too.
      geometry.learnNativeControls(error === NO_OFFSET ? after : await asking.readAgain(), system);
      return { error };
    }
    [before, lastError] = [after, error];
  }
  return { obstacle: 'The window keeps moving.' };
}

/** Records in the app's geometry where the device has the window in front, or why that could not be found. */
export async function checkWindow(screen: Screen, asking: Asking): Promise<Point | undefined> {
  const { geometry } = screen.app;
  // What moved them may have moved them back.
  const start = geometry.forgetStrays() ? await asking.readAgain() : screen;
  const { error, obstacle } = await checkByTree(start, asking);
  if (obstacle === undefined) return error;
  geometry.giveUp(screen, obstacle);
  geometry.learnNativeControls(screen, []);
  return undefined;
}

/** For a reader that sends no touch. True when a check was made, after which the app's frames are to be read again. */
export async function checkIfDue(app: App, frames: Frames, call: Call): Promise<boolean> {
  const { geometry } = app;
  if (!geometry.needsCheck({ frames, elements: [] }) && !geometry.isAheadOf({ frames })) return false;
  const readAgain = () => readScreen(app, call);
  const screen = await readAgain();
  const isDue = geometry.needsCheck(screen);
  if (isDue && (await checkWindow(screen, { readAgain, call }))) await readAgain();
  return isDue || geometry.isAheadOf({ frames });
}
