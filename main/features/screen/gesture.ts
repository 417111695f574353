// What tap, swipe, pinch and the keys share: watching the pixels, and putting the result together.
import type { ErrorCode } from '../../../shared/error-codes.ts';
import { z } from 'zod';
import { centreOf, type Rect } from '../../../shared/geometry.ts';
import { Action, type Receipt } from '../../apps/receipt.ts';
import { PressReports } from './press-reports.ts';
import { isNativeKey, readScreen, type Look, type Screen } from '../../apps/screen/screen.ts';
import type { Call } from '../../base/call.ts';
import type { ToolResult } from '../../calls/tool.ts';
import type { ToolContext } from './services.ts';
import type { Device } from '../../devices/device.ts';
import { diffThumbnails, toThumbnail, type Difference, type Thumbnail } from '../../imaging/diff.ts';
import { toPicture, type Capture } from '../../imaging/picture.ts';
import { toResultImage } from './tools/screenshot.ts';

export const gestureOptions = {
  screenshot: z.boolean().optional(),
  verify: z.boolean().optional().describe('true: also diff pixels; false: no receipt'),
  burst: z.boolean().optional().describe('Catch brief effects'),
};

type GestureOptions = z.output<z.ZodObject<typeof gestureOptions>>;

export const isUnverified = ({ verify, burst }: GestureOptions): boolean => verify === false && !burst;

export interface Outcome extends Receipt {
  /** Whether any pixels changed, loops aside; absent when they were not compared. */
  repainted?: boolean;
}

interface Gesture extends GestureOptions {
  tool: string;
  /** Says what was sent, for when nothing is verified. */
  sent: string;
  perform(): Promise<void>;
  after: Parameters<Action['finish']>[0];
  /** The tree may not show this gesture's effect. */
  needsPixels?: boolean;
  judge(outcome: Outcome): Judgement;
}

interface Judgement {
  headline: string;
  errorCode?: ErrorCode;
  hint?: string;
}

/** For a stroke after which the app is not there to show an effect. */
export function judgeAbsence(done: string, { after, ended, newForeground }: Outcome): Judgement | undefined {
  if (ended === 'gone')
    return {
      headline: `${done}: the app went away${newForeground ? `, and ${newForeground} is now in front` : ''}`,
      errorCode: newForeground ? 'foreground_lost' : 'app_gone',
      hint: 'If it crashed, get_logs has the cause. manage_device {action: "launch"} brings the app back.',
    };
  if (!newForeground) return after ? undefined : { headline: `${done}: its effect could not be read` };
  return {
    headline: `${done}: foregroundLost, ${newForeground} is now in front`,
    errorCode: 'foreground_lost',
    hint: 'If the system took the gesture, keep further from the edge. manage_device {action: "launch"} brings the app back.',
  };
}

const BURST_FRAMES = 5;
const MAX_REGIONS = 3;

/** A ref from the system's tree is looked up there, even when the app's own is in front. */
export async function beginAction(
  { app, vault, call, apps }: ToolContext,
  ref: string | undefined,
  look: Look = {},
): Promise<Action> {
  const action = await Action.begin(app(), { vault }, call, look);
  if (ref !== undefined && isNativeKey(apps.refs.lookup(ref).key) && action.before.source === 'runtime')
    action.turnNative(await readScreen(app(), call, { ...look, native: true }));
  return action;
}

function describePixels({ share, regions }: Difference): string {
  if (!regions.length) return 'pixels unchanged';
  const boxes = regions.slice(0, MAX_REGIONS).map((box) => {
    const { x, y } = centreOf(box);
    return `${box.width}x${box.height} at (${Math.round(x)},${Math.round(y)})`;
  });
  const more = regions.length > MAX_REGIONS ? ` and ${regions.length - MAX_REGIONS} more` : '';
  return `pixels ${share < 0.001 ? '<0.1' : (share * 100).toFixed(1)}% changed: ${boxes.join(', ')}${more}`;
}

/** The screen before a gesture, and the parts of it that were seen to change by themselves. */
async function baseline(device: Device, call: Call): Promise<{ thumbnail: Thumbnail; loops: Rect[] }> {
  const first = await toThumbnail(await device.screenshot(call, true));
  const thumbnail = await toThumbnail(await device.screenshot(call, true));
  return { thumbnail, loops: (await diffThumbnails(first, thumbnail)).regions };
}

/** Where the tree says that something loops: a spinner, a caret, or the whole lane of an element that travels. */
function knownLoops({ before, restless }: Action, after?: Screen): Rect[] {
  const { space } = before;
  const { width, height } = space.sizeInPoints;
  return before.elements
    .filter(({ key, role, focused, kind }) => restless.has(key) || role === 'spinner' || (focused && kind === 'input'))
    .map(({ key, frame }) => {
      const later = (restless.has(key) && after?.elements.find((element) => element.key === key)?.frame) || frame;
      return space.rectToPixels({
        ...frame,
        ...(later.x !== frame.x && { x: 0, width }),
        ...(later.y !== frame.y && { y: 0, height }),
      });
    });
}

export async function runGesture(action: Action, gesture: Gesture, { images, call }: ToolContext): Promise<ToolResult> {
  const { app, space, source } = action.before;
  const { tool, verify, burst } = gesture;
  const device = await app.needDevice(call);
  space.needUpright();
  const comparesPixels = burst === true || (verify ?? (gesture.needsPixels === true || source !== 'runtime'));
  const start = comparesPixels ? await baseline(device, call) : undefined;
  const frames: Capture[] = [];
  const film = async () => {
    while (frames.length < BURST_FRAMES) frames.push(await device.screenshot(call, true));
  };
  await action.needSameRun();
  using presses = new PressReports(source === 'runtime' ? app.js?.probe : undefined);
  await Promise.all([gesture.perform(), burst && film()]);
  const receipt = isUnverified(gesture) ? undefined : await action.finish(gesture.after);

  const showsPicture = gesture.screenshot ?? (receipt !== undefined && !(app.runtime && app.isLive));
  // Unasked, pixels only count where the tree has nothing to say.
  const readsPixels = start && (verify === true || burst === true || !receipt?.changed);
  const capture = readsPixels || showsPicture ? await device.screenshot(call, Boolean(receipt?.after)) : undefined;
  const picture = capture && (await toPicture(capture));
  if (picture) images.add({ source: tool, device: device.name, picture });
  const shown = showsPicture && picture ? [toResultImage(picture)] : [];
  if (!receipt) return { text: `sent ${gesture.sent}, not verified.`, images: shown };

  const compare = async (frame: Capture) =>
    start &&
    diffThumbnails(start.thumbnail, await toThumbnail(frame), [...start.loops, ...knownLoops(action, receipt.after)]);
  const difference = capture && readsPixels ? await compare(capture) : undefined;
  const lines = [...receipt.lines, ...(difference ? [describePixels(difference)] : [])];
  let repainted = difference && difference.regions.length > 0;
  if (burst) {
    const differing = (await Promise.all(frames.map(compare))).flatMap((frame, index) =>
      frame?.regions.length ? index : [],
    );
    const group = images.addBurst(tool, device.name, await Promise.all(frames.map((frame) => toPicture(frame))));
    const what = differing.length
      ? `${differing.join(', ')} differ from before${repainted ? '' : ', so the effect was brief'}`
      : 'none differs from before';
    lines.push(`burst of ${frames.length} frames: ${what}. get_images {groupId: "${group}", frameIndex}`);
    repainted ||= differing.length > 0;
  }
  const reactions = receipt.after ? receipt.reactions : presses.seen;
  const { headline, errorCode, hint } = gesture.judge({ ...receipt, reactions, repainted });
  return {
    text: [`${headline}. ${receipt.verdict}`.trim(), ...lines].join('\n'),
    errorCode,
    hint,
    images: shown,
  };
}
