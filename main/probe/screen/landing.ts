// What the engine needs to hold our frames against the device.
import type { Frames, Landing } from '../../../shared/screen.ts';
import type { HostPlatform, HostTree } from './host-tree.ts';
import { openWindows } from './layers.ts';
import type { RawEvent } from './raw-events.ts';

/** What the frames of the window in front rest on. */
export function frontFrames(tree: HostTree, platform: HostPlatform): Frames | undefined {
  const root = openWindows(tree)[0]?.nodes[0];
  return root && platform.framesOf?.(root.fiber);
}

/** Where the frames of `tree` put a touch that has just begun. Undefined when its view is not among them. */
export function landingOf({ nativeEvent }: RawEvent, tree?: HostTree): Landing | undefined {
  const { target, locationX, locationY, pageX, pageY } = nativeEvent;
  const node = tree?.all.find(({ key }) => key === String(target));
  const root = node?.window.nodes[0];
  if (!node || !root || locationX === undefined || locationY === undefined) return undefined;
  const { frame } = node;
  return {
    frame,
    byView: { x: frame.x + locationX, y: frame.y + locationY },
    byWindow: { x: root.frame.x + (pageX ?? NaN), y: root.frame.y + (pageY ?? NaN) },
  };
}
