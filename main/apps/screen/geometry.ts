import { centreOf, contains, type Point, type Rect } from '../../../shared/geometry.ts';
import { isControlKind, type Landing, type ScreenElement, type ScreenSnapshot } from '../../../shared/screen.ts';
import { errorOfLanding, frameOfNative, isNear, NO_OFFSET, plus, type Anchor } from './anchors.ts';

/** A screen, as far as its geometry goes. */
type View = Pick<ScreenSnapshot, 'frames' | 'keyboard' | 'elements'>;

interface WindowRecord {
  offset: Point;
  /** `due` is to be checked before the next touch. `unchecked` could not be, and waits for a touch to land. */
  status: 'checked' | 'due' | 'unchecked';
  /** Why it could not be checked. */
  obstacle?: string;
  /** Android may pan a window for the keyboard, so an offset that was found with it up does not outlast it. */
  needsKeyboard?: boolean;
}

const MAX_NATIVE_FRAMES = 200;

const isNativeControl = ({ native, kind }: ScreenElement) => native === true && kind === 'button';
const tabsIn = ({ elements }: View) =>
  elements.filter((each) => isNativeControl(each) && each.role === 'tab' && each.touchAt);
const nameOfBar = (view: View) => JSON.stringify(tabsIn(view).map(({ label }) => label));
/** Its estimate is part of the name, so that a bar which has moved or gained a tab is looked up again. */
const nameOfNative = ({ label, aliases, frame }: ScreenElement) => JSON.stringify([label, aliases, frame]);

/** What the device has shown about an app's frames. It outlasts reloads, since it is about the native side. */
export class Geometry {
  readonly #windows = new Map<string, WindowRecord>();
  /** Undefined for a control that was looked for in vain. */
  readonly #nativeFrames = new Map<string, Rect | undefined>();
  /** Whether the device has each bar of native tabs. React mounts one also where the app's build has no code to draw it. */
  readonly #drawnBars = new Map<string, boolean>();
  /** By key, the errors of elements that native code has moved within their window. */
  readonly #strays = new Map<string, Point>();
  /** For each window that had strays at its last check, the keys of all that was in view then. */
  readonly #comparedIn = new Map<string, Set<string>>();
  #epoch = 0;

  get offsets(): Record<string, Point> {
    return Object.fromEntries([...this.#windows].map(([window, { offset }]) => [window, offset]));
  }

  /** Whether the runtime has yet to be told the offset of this screen's window. */
  isAheadOf({ frames }: Pick<View, 'frames'>): boolean {
    const offset = frames && this.#windows.get(frames.window)?.offset;
    return offset !== undefined && (offset.x !== frames?.offset.x || offset.y !== frames.offset.y);
  }

  /** Whether the device is to be asked before a touch on this screen, or on this element of it. */
  needsCheck({ frames, keyboard }: View, target?: ScreenElement): boolean {
    if (!frames) return false;
    const record = this.#windows.get(frames.window);
    if (!record || record.status === 'due' || (record.needsKeyboard && !keyboard)) return true;
    if (record.status !== 'checked' || !target?.touchAt) return false;
    if (this.#comparedIn.get(frames.window)?.has(target.key) === false) return true;
    return target.approximate === true && isNativeControl(target) && !this.#nativeFrames.has(nameOfNative(target));
  }

  /** Why a touch on this screen is aimed by frames that nothing has confirmed, if it is. */
  obstacleOn({ frames }: View): string | undefined {
    return frames && this.#windows.get(frames.window)?.obstacle;
  }

  /** Gives native controls the frames that the system gave them, and moves what was found away from its frame. */
  refine(elements: ScreenElement[], epoch: number): ScreenElement[] {
    // Keys start again in each run.
    if (epoch !== this.#epoch) this.forgetStrays();
    this.#epoch = epoch;
    return elements.map((element) => {
      const frame = isNativeControl(element) && this.#nativeFrames.get(nameOfNative(element));
      if (frame) return { ...element, frame, touchAt: element.touchAt && centreOf(frame), approximate: undefined };
      const error = this.#strays.get(element.key);
      if (!error) return element;
      const touchAt = element.touchAt && plus(element.touchAt, error);
      return { ...element, frame: { ...element.frame, ...plus(element.frame, error) }, touchAt, approximate: true };
    });
  }

  /** A bar that was missing is looked for at each read, since it may only have been late. */
  hasUnseenTabs(view: View & Pick<ScreenSnapshot, 'obscured'>): boolean {
    return !view.obscured && tabsIn(view).length > 0 && this.#drawnBars.get(nameOfBar(view)) !== true;
  }

  /** A tree that could not be read is empty, and is no reason to doubt the app. */
  lookForTabs(view: View, system: ScreenElement[]): void {
    const tabs = tabsIn(view);
    // A tablet may have the bar somewhere else, and a badge adds to a tab's name.
    const controls = system.filter(({ kind, selected }) => isControlKind(kind) || selected);
    const isDrawn = (tab: ScreenElement) =>
      frameOfNative(tab, system) ?? controls.find(({ label }) => label.startsWith(tab.label));
    if (this.#drawnBars.size > MAX_NATIVE_FRAMES) this.#drawnBars.clear();
    this.#drawnBars.set(nameOfBar(view), !system.length || tabs.some(isDrawn));
  }

  withoutUndrawnTabs(snapshot: ScreenSnapshot): ScreenSnapshot {
    if (this.#drawnBars.get(nameOfBar(snapshot)) !== false) return snapshot;
    const tabs = tabsIn(snapshot);
    const note = `The app has the native tabs ${nameOfBar(snapshot)}, but the device draws no such bar, and may show another tab's screen than this. Take a screenshot.`;
    return {
      ...snapshot,
      elements: snapshot.elements.filter((each) => !tabs.includes(each)),
      notes: [...snapshot.notes, note],
    };
  }

  /** Records that the frames of `view` are off by `error`, which may be nothing. */
  correct(view: View, error: Point, status: WindowRecord['status'] = 'checked'): void {
    const { frames, keyboard } = view;
    if (!frames) return;
    const hasMoved = !isNear(error, NO_OFFSET);
    const wasPanned = this.#windows.get(frames.window)?.needsKeyboard;
    const sum = plus(frames.offset, error);
    const offset = !hasMoved ? frames.offset : isNear(sum, NO_OFFSET) ? NO_OFFSET : sum;
    this.#windows.set(frames.window, { offset, status, needsKeyboard: Boolean(keyboard && (hasMoved || wasPanned)) });
  }

  giveUp({ frames }: View, obstacle: string): void {
    if (frames) this.#windows.set(frames.window, { offset: frames.offset, status: 'unchecked', obstacle });
  }

  /** False when there were none. */
  forgetStrays(): boolean {
    const hadAny = this.#strays.size > 0;
    for (const keys of [this.#strays, ...this.#comparedIn.values()]) keys.clear();
    return hadAny;
  }

  /** Records what a check of `view` found away from its frame. What comes into view later may be so too. */
  markStrays({ frames, elements }: View, strays: Anchor[]): void {
    for (const { key, error } of strays) this.#strays.set(key, error);
    if (!frames) return;
    const compared = elements.filter(({ touchAt }) => touchAt).map(({ key }) => key);
    if (strays.length) this.#comparedIn.set(frames.window, new Set(compared));
    else this.#comparedIn.delete(frames.window);
  }

  /** Looks up the native controls of `view` whose frames are still estimates. */
  learnNativeControls(view: View, system: ScreenElement[]): void {
    if (this.#nativeFrames.size > MAX_NATIVE_FRAMES) this.#nativeFrames.clear();
    for (const control of view.elements)
      if (control.approximate && isNativeControl(control))
        this.#nativeFrames.set(nameOfNative(control), frameOfNative(control, system));
  }

  /** One touch is thin evidence, since the user's own finger lands too. So the tree confirms it, where it can be read. */
  learnFromLanding(view: View, sent: Point, landing: Landing): void {
    const error = errorOfLanding(sent, landing);
    if (error && this.obstacleOn(view) !== undefined) this.correct(view, error);
    else if (error ? error !== NO_OFFSET : !contains(landing.frame, sent))
      this.correct(view, error ?? NO_OFFSET, 'due');
  }

  /** A touch at `sent` that nothing answered may have missed the window, or a native control that has moved. */
  doubt(view: View, sent: Point): void {
    const controls = [...this.#nativeFrames].filter(([, frame]) => frame && contains(frame, sent));
    for (const [name] of controls) this.#nativeFrames.delete(name);
    if (!controls.length) this.correct(view, NO_OFFSET, 'due');
  }
}
