import type { Size } from '../../../shared/geometry.ts';
import type { ScreenSnapshot } from '../../../shared/screen.ts';
import type { Call } from '../../base/call.ts';
import { ToolError } from '../../base/errors.ts';
import { isAborted, isToolError } from '../../base/expected-errors.ts';
import { ignoring } from '../../base/faults.ts';
import { openCapture, type Capture } from '../../imaging/picture.ts';
import type { Display } from '../device.ts';
import { HELPERS } from '../helpers.ts';
import { pngSize } from '../png.ts';
import { poll } from '../poll.ts';
import { hasScreen, screenOf, snapshotOf, type IosNode } from './ax-tree.ts';
import type { SimulatorInput } from './simulator-input.ts';
import { throughFile, type Command } from './xcode.ts';

const isWide = ({ width, height }: Size) => width > height;
const longSide = ({ width, height }: Size) => Math.max(width, height);
/** By UIInterfaceOrientation: 3 has the home edge on the right. */
const UPRIGHTING_DEGREES: Partial<Record<string, number>> = { 3: 270, 4: 90 };
/** The first question wakes the accessibility service, which takes about 8 s on iOS 26. */
const WAKE_TIMEOUT_MS = 12_000;
const MIN_3X_WIDTH_PX = 1080;
const MAX_TABLET_ASPECT = 1.7;

/** For when nothing gives the size in points: every iPad is 2x, and so are the iPhones with narrow panels. */
export function usualScale(sizePx: Size): number {
  const shortSide = Math.min(sizePx.width, sizePx.height);
  return shortSide >= MIN_3X_WIDTH_PX && longSide(sizePx) / shortSide > MAX_TABLET_ASPECT ? 3 : 2;
}

/** simctl knows a screen only in pixels and the accessibility tree only in points; together they give the scale. */
export class SimulatorScreen {
  #sizePx?: Size;
  #sizePoints?: Size;
  /** The tree stayed empty for as long as waking takes, so it is not waited for again. */
  #isStuck = false;

  constructor(
    private readonly simctl: Command,
    private readonly input?: SimulatorInput,
  ) {}

  async display(call: Call, fresh = false): Promise<Display> {
    const needsPixels = !this.#sizePx || (fresh && !this.input);
    await Promise.all([needsPixels && this.#grab(call), (fresh || !this.#sizePoints) && this.#measure(call)]);
    const panel = this.#sizePx ?? { width: 0, height: 0 };
    const points = this.#sizePoints;
    const ratio = points && longSide(panel) / longSide(points);
    // A windowed iPad app is the tree's root too, and is smaller than the screen.
    const fillsScreen =
      points &&
      ratio &&
      Math.abs((points.width * points.height * ratio ** 2) / (panel.width * panel.height) - 1) < 0.01;
    if (!fillsScreen) return { sizePx: panel, pixelsPerPoint: usualScale(panel) };
    return {
      sizePx: isWide(points) === isWide(panel) ? panel : { width: panel.height, height: panel.width },
      pixelsPerPoint: ratio,
    };
  }

  /** Some versions of simctl capture the panel upright while the interface is turned. */
  async capture(call: Call, wasRead?: boolean | Promise<boolean>): Promise<Capture> {
    const measure = async () => (await wasRead) || this.#measure(call);
    const [data] = await Promise.all([this.#grab(call), measure()]);
    const { sizePx } = await this.display(call);
    if (isWide(sizePx) === isWide(pngSize(data))) return { data };
    const turned = (await openCapture({ data })).rotate(await this.#quarterTurn(call)).ensureAlpha();
    return { data: await turned.raw().toBuffer(), raw: sizePx };
  }

  async read(input: SimulatorInput, call: Call): Promise<ScreenSnapshot> {
    try {
      const snapshot = snapshotOf(await this.#describe(input, call));
      this.#sizePoints = snapshot.size;
      return snapshot;
    } catch (error) {
      this.#sizePoints = undefined;
      throw error;
    }
  }

  /** The last read says how the screen is turned. */
  async isLandscape(input: SimulatorInput, call: Call): Promise<boolean> {
    return isWide(this.#sizePoints ?? screenOf(await this.#describe(input, call)));
  }

  /** A helper that does not follow rotation would touch another place. */
  async checkTouchable(input: SimulatorInput, call: Call): Promise<void> {
    if (await input.followsRotation(call)) return;
    if (await this.isLandscape(input, call))
      throw new ToolError(
        'unknown_orientation',
        'The simulator is in landscape, where only AXe 1.7 or later touches the right place. No touch was sent.',
        {
          hint: `Turn it upright. ${HELPERS.axe.fix}`,
        },
      );
  }

  async #describe(input: SimulatorInput, call: Call): Promise<IosNode[]> {
    const ask = async () => {
      const roots = await input.describe(call);
      return hasScreen(roots) && roots;
    };
    const roots = await poll(ask, call, this.#isStuck ? 0 : WAKE_TIMEOUT_MS);
    this.#isStuck = !roots;
    return roots ?? [];
  }

  /** The two landscapes look alike from outside; the system's own state tells them apart. */
  async #quarterTurn(call: Call): Promise<number> {
    const { stdout } = await this.simctl.attempt(
      ['spawn', 'defaults', 'read', 'com.apple.backboardd', 'BKDigitizerPersistentServiceProperties'],
      call,
    );
    const [, orientation = ''] = [...stdout.matchAll(/GraphicsOrientation = (\d)/g)].at(-1) ?? [];
    const degrees = UPRIGHTING_DEGREES[orientation];
    if (degrees) return degrees;
    throw new ToolError(
      'unknown_orientation',
      'The interface is in landscape, and the simulator does not say which way it is turned.',
      {
        hint: 'Use get_screen_state and tap by ref, or turn the simulator upright.',
      },
    );
  }

  async #grab(call: Call): Promise<Buffer> {
    const png = await throughFile('screenshot.png', (file) =>
      this.simctl.run(['io', 'screenshot', '--type=png', file], call),
    );
    this.#sizePx = pngSize(png);
    return png;
  }

  /** A screenshot is still worth having when the tree cannot be read. */
  async #measure(call: Call): Promise<void> {
    this.#sizePoints =
      (await this.input?.describe(call).then(screenOf).catch(ignoring(isToolError, isAborted))) ?? this.#sizePoints;
  }
}
