// What tap, swipe, pinch and the keys share: sending input to the device, and gathering the evidence of its effect.
import { z } from 'zod';
import type { ErrorCode } from '../../../shared/error-codes.ts';
import type { Point } from '../../../shared/geometry.ts';
import type { Reaction } from '../../../shared/probe/screen.ts';
import { Action, asNative } from '../../apps/action.ts';
import type { Taken } from '../../apps/pictures/pictures.ts';
import { NOTHING_SHOWN, presentReceipt, type Receipt } from '../../apps/receipt.ts';
import { isNativeKey, readScreen, type Look } from '../../apps/screen/screen.ts';
import type { Expected, Reading } from '../../apps/settle.ts';
import type { Call } from '../../base/call.ts';
import type { ToolResult } from '../../calls/tool.ts';
import { need, type Device, type Stroke } from '../../devices/device.ts';
import type { Images } from '../../imaging/images.ts';
import { toPicture, type Picture } from '../../imaging/picture.ts';
import { baselineOf, differenceFrom, pixelLines, type Baseline, type PixelEvidence } from './pixels.ts';
import type { ToolContext } from './services.ts';
import { toResultImage } from './tools/screenshot.ts';

export const gestureOptions = {
  screenshot: z.boolean().optional(),
  verify: z.boolean().optional().describe('true: also diff pixels; false: no receipt'),
  burst: z.boolean().optional().describe('Catch brief effects'),
};

type GestureOptions = z.output<z.ZodObject<typeof gestureOptions>>;

export const isUnverified = ({ verify, burst }: GestureOptions): boolean => verify === false && !burst;

export type Input =
  | { kind: 'tap'; at: Point }
  | { kind: 'drag'; from: Point; to: Point; durationMs: number; stepPoints?: number }
  | { kind: 'fingers'; strokes: Stroke[]; durationMs: number }
  | { kind: 'key'; key: string; durationMs?: number };

/** A gesture that is ready to be sent. */
export interface Plan {
  tool: string;
  /** The screen that it is aimed at. */
  before: Reading;
  inputs: Input[];
  expected: Expected;
  /** The tree may not show its effect. */
  needsPixels?: boolean;
}

export interface Evidence extends Receipt, PixelEvidence {
  /** Whether any pixels changed, loops aside; absent when they were not compared. */
  repainted?: boolean;
}

export interface Performed {
  /** Absent when the caller asked for no verification. */
  evidence?: Evidence;
  /** The screen afterwards, where the caller is to see it. */
  picture?: Picture;
  /** What a receipt would have said of the positions that it went by. */
  notes?: string[];
}

/** A verdict in words. */
export interface Worded {
  headline: string;
  errorCode?: ErrorCode;
  hint?: string;
}

const BURST_FRAMES = 5;

/** A ref from the system's tree is looked up there, even when the app's own is in front. */
export async function beginAction({ app, vault, call, apps }: ToolContext, look: Look, ref?: string): Promise<Action> {
  const action = await Action.begin(app(), { vault }, call, look);
  const isNative = ref !== undefined && isNativeKey(apps.refs.lookup(ref).key);
  if (!isNative || action.start.screen.source !== 'runtime') return action;
  return action.startingFrom(asNative(action.start, await readScreen(app(), call, { ...look, native: true })));
}

function send(device: Device, input: Input, call: Call): Promise<void> {
  if (input.kind === 'key') return need(device, 'keys').press(input.key, call, { durationMs: input.durationMs });
  if (input.kind === 'fingers') return need(device, 'multiTouch').perform(input.strokes, input.durationMs, call);
  if (input.kind === 'tap') return need(device, 'touch').tap(input.at, call);
  return need(device, 'touch').drag(input.from, input.to, input.durationMs, call, { stepPoints: input.stepPoints });
}

/** Sends one planned gesture, and watches the app from just before it until it is disposed. */
export class Gesture implements Disposable {
  /** The presses that the app reported as they happened: the only evidence left by a handler that ends the run. */
  readonly #presses: Reaction[] = [];
  #burstFrames: Taken[] = [];
  #device?: Device;
  #baseline?: Baseline;
  #listening?: Disposable;

  constructor(
    private readonly action: Action,
    private readonly plan: Plan,
    private readonly options: GestureOptions,
  ) {}

  async perform(): Promise<void> {
    const { app, call, run } = this.action;
    const { space, source } = this.plan.before.screen;
    const { verify, burst } = this.options;
    const device = (this.#device = await app.needDevice(call));
    space.needUpright();
    if (burst || (verify ?? (this.plan.needsPixels === true || source !== 'runtime')))
      this.#baseline = await baselineOf(device, call);
    await this.action.needSameRun();
    if (source === 'runtime')
      this.#listening = app.can('screen')?.onPress((press) => run.isReplaced || this.#presses.push(press));
    await this.action.untilSentOrPaused(() => Promise.all([this.#sendInputs(device), burst && this.#film()]));
  }

  /** Pictures that are taken on the way are kept in `images`. */
  async settle(images: Images): Promise<Performed> {
    const { app, call } = this.action;
    const { tool, before, expected } = this.plan;
    const { verify, burst, screenshot } = this.options;
    const device = this.#device ?? (await app.needDevice(call));
    const receipt = isUnverified(this.options) ? undefined : await this.action.settle(expected, before);
    const showsPicture = screenshot ?? (receipt !== undefined && !(app.runtime && app.isLive));
    // Unless the caller asks, pixels only count where the tree shows no change.
    const baseline = verify || burst || !receipt?.changed ? this.#baseline : undefined;
    const capture =
      baseline || showsPicture ? await app.pictures.take(call, { wasRead: Boolean(receipt?.after) }) : undefined;
    const taken = capture && (await toPicture(capture));
    if (taken) images.add({ source: tool, device: device.name, picture: taken });
    const picture = showsPicture ? taken : undefined;
    if (!receipt) return { picture, notes: this.action.aim.notesOn(before.screen) };

    const evidence = { ...receipt, reactions: receipt.after ? receipt.reactions : this.#presses };
    if (!baseline || !capture) return { evidence, picture };
    const difference = await differenceFrom(baseline, capture.original, receipt);
    const filmed = burst ? await this.#keepBurst(baseline, receipt, device, images) : undefined;
    const repainted = difference.regions.length > 0 || Boolean(filmed?.differing.length);
    return { evidence: { ...evidence, difference, burst: filmed, repainted }, picture };
  }

  [Symbol.dispose](): void {
    this.#listening?.[Symbol.dispose]();
  }

  async #sendInputs(device: Device): Promise<void> {
    const { inputs } = this.plan;
    const [first] = inputs;
    // Several taps in one plan are those of a double tap.
    if (first?.kind === 'tap' && inputs.length > 1 && device.touch?.multiTap)
      return device.touch.multiTap(first.at, inputs.length, this.action.call);
    for (const [at, input] of inputs.entries()) {
      if (at > 0) await this.action.needSameRun();
      if (input.kind === 'tap' || input.kind === 'drag')
        this.action.aim.noteTouch(input.kind === 'tap' ? input.at : input.from, this.plan.before.screen);
      await send(device, input, this.action.call);
    }
  }

  async #film(): Promise<void> {
    this.#burstFrames = await this.action.app.pictures.burst(BURST_FRAMES, this.action.call);
  }

  async #keepBurst(baseline: Baseline, receipt: Receipt, device: Device, images: Images): Promise<Evidence['burst']> {
    const frames = this.#burstFrames;
    const differences = await Promise.all(frames.map((frame) => differenceFrom(baseline, frame.original, receipt)));
    const pictures = await Promise.all(frames.map((frame) => toPicture(frame)));
    return {
      groupId: images.addBurst(this.plan.tool, device.name, pictures),
      frames: frames.length,
      differing: differences.flatMap(({ regions }, at) => (regions.length ? at : [])),
    };
  }
}

/** `sent` says what was sent, for a gesture that was not verified and so has no verdict. */
export function presentGesture(
  { evidence, picture, notes = [] }: Performed,
  sent: string,
  verdict: Worded | undefined,
  { vault }: ToolContext,
): ToolResult {
  const images = picture ? [toResultImage(picture)] : [];
  if (!evidence || !verdict)
    return { text: [`sent ${sent}, not verified.`, ...notes].join('\n'), images, facts: NOTHING_SHOWN };
  const { headline, ...failure } = verdict;
  return { ...presentReceipt(headline, evidence, { vault }, { more: pixelLines(evidence) }), ...failure, images };
}
