import { contains, type Rect } from '../../../shared/geometry.ts';
import { KEYBOARD, type ScreenElement, type ScreenSnapshot } from '../../../shared/screen.ts';
import type { Call } from '../../base/call.ts';
import { hasCode, isTransient, messageOf, ToolError } from '../../base/errors.ts';
import { ignoring, recordFault } from '../../base/faults.ts';
import { need, type Device, type SystemUi } from '../../devices/device.ts';
import { AppRun } from '../app-run.ts';
import type { App } from '../app.ts';
import { markPickers } from './pickers.ts';
import { recordRoute } from './routes.ts';
import { Space } from './space.ts';

export interface Element extends ScreenElement {
  ref: string;
  /** The ref of the button that takes its touches, as in a picker. */
  tapsGoTo?: string;
}

/** A snapshot with refs and its coordinate space, top to bottom. */
export interface Screen extends Omit<ScreenSnapshot, 'size' | 'elements'> {
  app: App;
  space: Space;
  elements: Element[];
  /** Who described it. With `pixels`, nobody could, and it has no elements. */
  source: 'runtime' | 'accessibility' | 'pixels';
  /** Set when the app's own screen is behind what was read. */
  inFront?: string;
  system?: SystemUi;
}

export interface Look {
  /** Ask the system, even if the app could answer. */
  native?: boolean;
  /** Go on with no elements when the system's tree cannot be read. */
  lenient?: boolean;
  /** Also ask the device for its bars, keyboard and foreground app, when the system's tree is read. */
  system?: boolean;
  /** Do without the system's tree, which is slow to read, for an action that needs no element and no receipt. */
  blind?: boolean;
  /** Ask only this run of the app, and fail if another has begun. */
  run?: AppRun;
}

const ROW_POINTS = 10;
const LINE_POINTS = 48;
/** iOS 26 takes about 8 s to wake its accessibility service. */
const CHECK_TIMEOUT_MS = 12_000;

export const isNativeKey = (key: string): boolean => key.startsWith('ax:');

function inReadingOrder(elements: ScreenElement[]): ScreenElement[] {
  const level = ({ frame, kind }: ScreenElement) =>
    frame.y + (kind === 'scroll' || kind === 'view' ? 0 : Math.min(frame.height, LINE_POINTS) / 2);
  let rowLevel = -Infinity;
  return elements
    .toSorted((a, b) => level(a) - level(b))
    .map((element) => {
      if (level(element) - rowLevel > ROW_POINTS) rowLevel = level(element);
      return { element, row: rowLevel };
    })
    .sort((a, b) => a.row - b.row || a.element.frame.x - b.element.frame.x)
    .map(({ element }) => element);
}

export async function toScreen(
  app: App,
  snapshot: ScreenSnapshot,
  call: Call,
  source: Screen['source'] = 'runtime',
): Promise<Screen> {
  const { size, route } = snapshot;
  if (route && app.runtime) recordRoute(app.timeline, app.runtime, route.path);
  const marked = app.secretFields.mark(snapshot.elements);
  app.pictures.note({ ...snapshot, elements: marked }, source);
  // A secret is recognised only in its own case, so a label that holds one keeps that.
  const asDrawn = ({ drawn, label }: ScreenElement) => drawn && app.apps.vault.redact(label) === label && drawn;
  const named = inReadingOrder(marked).map((element) => ({
    ...element,
    ...asDrawn(element),
    drawn: undefined,
    ref: app.refOf(element),
  }));
  const elements = markPickers(named, size);
  return { ...snapshot, app, space: await Space.of(app, call, size), elements, source };
}

const underKeyboard = (element: ScreenElement, keyboard?: Rect): ScreenElement =>
  keyboard && element.touchAt && contains(keyboard, element.touchAt)
    ? { ...element, seen: undefined, hiddenBy: KEYBOARD, touchAt: undefined, blockedBy: KEYBOARD }
    : element;

/** It only refines the picture, so a device that cannot tell is no reason to fail. */
export const askSystem = (device: Device | undefined, call: Call): Promise<SystemUi | undefined> | undefined =>
  device?.systemUi?.(call).catch(ignoring(isTransient, 'device_error', 'device_unreachable'));

async function readSystemTree(app: App, device: Device, call: Call, look: Look): Promise<Screen> {
  const asked = look.system ? askSystem(device, call) : undefined;
  const withoutTree = async (notes: string[]): Promise<Screen> => {
    const system = await asked;
    const space = await Space.of(app, call);
    return { app, space, system, keyboard: system?.keyboard, source: 'pixels', elements: [], notes };
  };
  if (look.blind) {
    // Asking the system also tells how the screen is turned.
    if (look.system && !asked) await device.display(call, true);
    return withoutTree([]);
  }
  try {
    const snapshot = await need(device, 'accessibility').read(call);
    // The tree leaves the keyboard out.
    const system = await (asked ??
      (snapshot.elements.some(({ value }) => value !== undefined) ? askSystem(device, call) : undefined));
    const keyboard = snapshot.keyboard ?? system?.keyboard;
    const elements = snapshot.elements.map((element) => underKeyboard(element, keyboard));
    return { ...(await toScreen(app, { ...snapshot, elements, keyboard }, call, 'accessibility')), system };
  } catch (error) {
    if (!look.lenient || call.signal.aborted || !app.device) throw error;
    if (!(error instanceof ToolError)) recordFault(error);
    return withoutTree([`Only pixels were compared. ${messageOf(error)}`]);
  }
}

/** The system's elements, to check the app's own against, or why there are none. */
export async function readTreeToCheck(app: App, call: Call): Promise<ScreenElement[] | ToolError> {
  using step = call.step(Math.min(CHECK_TIMEOUT_MS, call.remainingMs / 2));
  try {
    return (await need(await app.needDevice(step), 'accessibility').read(step)).elements;
  } catch (error) {
    if (call.signal.aborted || !(error instanceof ToolError)) throw error;
    return error;
  }
}

/** The app's snapshot with all that the device has shown about its frames. A new run has to be told that again. */
export async function withGeometry(app: App, read: ScreenSnapshot, call: Call, run?: AppRun): Promise<ScreenSnapshot> {
  const { geometry, runtime } = app;
  const questions = run ?? new AppRun(app);
  let snapshot = read;
  if (snapshot.frames?.hasUnseenPage) {
    const shown = await readTreeToCheck(app, call);
    const names =
      shown instanceof Error ? [] : shown.flatMap(({ label, testID }) => (testID ? [label, testID] : label));
    snapshot = await questions.ask('choosePages', [names, !snapshot.obscured], call);
  }
  if (app.device?.platform === 'android' && app.device.accessibility && geometry.hasUnseenTabs(snapshot)) {
    const shown = await readTreeToCheck(app, call);
    geometry.lookForTabs(snapshot, shown instanceof Error ? [] : shown);
  }
  if (geometry.isAheadOf(snapshot)) snapshot = await questions.ask('correctFrames', [geometry.offsets], call);
  return snapshot.frames
    ? geometry.withoutUndrawnTabs({ ...snapshot, elements: geometry.refine(snapshot.elements, runtime?.epoch ?? 0) })
    : snapshot;
}

/** Whether two descriptions are of the same window. A dialog may repeat a label or two of the app. */
function showTheSame(a: ScreenElement[], b: ScreenElement[]): boolean {
  const labelsOf = (elements: ScreenElement[]) =>
    elements
      .flatMap(({ label, texts = [label], seen }) => (seen && label ? texts : []))
      .map((text) => text.toLowerCase());
  const mostlyIn = (some: string[], others: string[]) => {
    const all = others.join('\n');
    return some.filter((label) => all.includes(label)).length >= some.length / 2;
  };
  return mostlyIn(labelsOf(a), labelsOf(b)) && mostlyIn(labelsOf(b), labelsOf(a));
}

/** The package that has the focus, unless it is this app's. */
export const otherApp = ({ runtime }: App, system?: SystemUi): string | undefined =>
  system?.foreground === runtime?.identity.appName ? undefined : system?.foreground;

/** The app's snapshot, or the system's if the app's signs of a window in front turn out to be right. */
export async function frontScreen(app: App, read: ScreenSnapshot, call: Call, run?: AppRun): Promise<Screen> {
  const snapshot = await withGeometry(app, read, call, run);
  const { obscured } = snapshot;
  if (!obscured) return toScreen(app, snapshot, call);
  const native = app.device && (await readSystemTree(app, app.device, call, { lenient: true, system: true }));
  if (native?.source !== 'accessibility')
    return toScreen(
      app,
      { ...snapshot, notes: [...snapshot.notes, `Something may be in front of this screen: ${obscured}.`] },
      call,
    );
  if (showTheSame(snapshot.elements, native.elements)) {
    await (run ? run.ask('confirmInFront', [], call) : app.need('screen').ask('confirmInFront', [], call));
    return toScreen(app, { ...snapshot, obscured: undefined }, call);
  }
  const inFront = otherApp(app, native.system) ?? 'a system window';
  return {
    ...native,
    inFront,
    obscured,
    route: snapshot.route,
    notes: [...native.notes, `This is ${inFront}, in front of the app: ${obscured}.`],
  };
}

export async function readScreen(
  app: App,
  call: Call,
  look: Look = {},
  method: 'readScreen' | 'beginAction' = 'readScreen',
): Promise<Screen> {
  if (app.pairing) await call.race(app.pairing);
  const { runtime } = app;
  const questions = app.can('screen');
  if (questions && !look.native) {
    try {
      const snapshot = await (look.run ? look.run.ask(method, [], call) : questions.ask(method, [], call));
      return await frontScreen(app, snapshot, call, look.run);
    } catch (error) {
      const { device } = app;
      // An app that takes this long to start may show why.
      if (device?.accessibility && !look.run && runtime?.state === 'connecting' && hasCode(error, 'app_gone'))
        return readWithoutRuntime(app, call, look);
      if (!device?.accessibility || !hasCode(error, 'app_unresponsive')) throw error;
      // Both systems suspend an app that is not in front, and only Android says what is.
      const inFront = otherApp(app, await askSystem(device, call));
      if (!inFront && device.platform !== 'ios') throw error;
      const screen = await readSystemTree(app, device, call, look);
      const note = inFront
        ? `This is ${inFront}, in front of the app, which does not answer.`
        : `Read from the accessibility tree. ${messageOf(error)}`;
      return { ...screen, inFront, notes: [...screen.notes, note] };
    }
  }
  return readWithoutRuntime(app, call, look);
}

async function readWithoutRuntime(app: App, call: Call, look: Look): Promise<Screen> {
  const { runtime } = app;
  if (runtime && !app.isLive && !app.device?.accessibility && !look.lenient) app.needRuntime();
  const screen = await readSystemTree(app, await app.needDevice(call), call, look);
  if (!runtime || runtime.state === 'connected') return screen;
  return { ...screen, notes: [...screen.notes, `${runtime.notConnected().message} This is what the device shows.`] };
}
