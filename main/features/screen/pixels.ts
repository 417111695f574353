// Pixels as evidence of a gesture's effect.
import { centreOf, type Rect } from '../../../shared/geometry.ts';
import type { Receipt } from '../../apps/receipt.ts';
import type { Call } from '../../base/call.ts';
import type { Device } from '../../devices/device.ts';
import { diffThumbnails, toThumbnail, type Difference, type Thumbnail } from '../../imaging/diff.ts';
import type { Capture } from '../../imaging/picture.ts';

/** The screen before a gesture, and the parts of it that were seen to change by themselves. */
export interface Baseline {
  thumbnail: Thumbnail;
  loops: Rect[];
}

export interface PixelEvidence {
  difference?: Difference;
  /** The frames that were taken during the gesture, and which of them differ from the baseline. */
  burst?: { groupId: string; frames: number; differing: number[] };
}

const MAX_REGIONS = 3;

export async function baselineOf(device: Device, call: Call): Promise<Baseline> {
  const first = await toThumbnail(await device.screenshot(call, true));
  const thumbnail = await toThumbnail(await device.screenshot(call, true));
  return { thumbnail, loops: (await diffThumbnails(first, thumbnail)).regions };
}

/** Where the tree says that something loops: a spinner, a caret, or the whole lane of an element that travels. */
function knownLoops({ before: { screen, looping }, after }: Receipt): Rect[] {
  const { width, height } = screen.space.sizeInPoints;
  return screen.elements
    .filter(({ key, role, focused, kind }) => looping.has(key) || role === 'spinner' || (focused && kind === 'input'))
    .map(({ key, frame }) => {
      const later = (looping.has(key) && after?.elements.find((element) => element.key === key)?.frame) || frame;
      return screen.space.rectToPixels({
        ...frame,
        ...(later.x !== frame.x && { x: 0, width }),
        ...(later.y !== frame.y && { y: 0, height }),
      });
    });
}

export async function differenceFrom(baseline: Baseline, capture: Capture, receipt: Receipt): Promise<Difference> {
  return diffThumbnails(baseline.thumbnail, await toThumbnail(capture), [...baseline.loops, ...knownLoops(receipt)]);
}

function describeDifference({ share, regions }: Difference): string {
  if (!regions.length) return 'pixels unchanged';
  const boxes = regions.slice(0, MAX_REGIONS).map((box) => {
    const { x, y } = centreOf(box);
    return `${box.width}x${box.height} at (${Math.round(x)},${Math.round(y)})`;
  });
  const more = regions.length > MAX_REGIONS ? ` and ${regions.length - MAX_REGIONS} more` : '';
  return `pixels ${share < 0.001 ? '<0.1' : (share * 100).toFixed(1)}% changed: ${boxes.join(', ')}${more}`;
}

export function pixelLines({ difference, burst }: PixelEvidence): string[] {
  const lines = difference ? [describeDifference(difference)] : [];
  if (!burst) return lines;
  const { groupId, frames, differing } = burst;
  const what = differing.length
    ? `${differing.join(', ')} differ from before${difference?.regions.length ? '' : ', so the effect was brief'}`
    : 'none differs from before';
  return [...lines, `burst of ${frames} frames: ${what}. get_images {groupId: "${groupId}", frameIndex}`];
}
