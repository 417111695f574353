import { centreOf, contains, type Point, type Rect } from '../../../shared/geometry.ts';
import { isControlKind, KEYBOARD, type ElementKind, type ScreenElement } from '../../../shared/screen.ts';
import { toJson } from '../builtins.ts';
import { componentOf } from '../react/fiber.ts';
import { hitTest, isWithin, touchableWindows } from './hit-test.ts';
import type { HostNode, HostTree } from './host-tree.ts';
import { text } from './kinds.ts';
import { TAB_BAR } from './tab-bar.ts';

export type Reach = Pick<ScreenElement, 'touchAt' | 'blockedBy'>;

/** Less than this is a sliver that a finger, once rounded to pixels, may miss. */
const MIN_POINTS = 3;
const EDGE_POINTS = 1;
const SPOTS = [0.5, 0.25, 0.75, 0.08, 0.92];

const paints = ({ name, style }: HostNode) =>
  name.includes('Image') ||
  name === 'RNSScreen' ||
  name.includes('Blur') ||
  (Boolean(style.backgroundColor) && style.backgroundColor !== 'transparent');

/** Decides, by paint order, whether a touch or the eye gets to a view. */
export function createReach(
  tree: HostTree,
  keyboard: Rect | undefined,
  kindOf: (node: HostNode) => ElementKind | undefined,
  labelOf: (node: HostNode) => string,
): (node: HostNode, visible?: Rect) => Reach {
  const open = touchableWindows(tree);

  function controlAround(start: HostNode | undefined): HostNode | undefined {
    let node = start;
    while (node && !isControlKind(kindOf(node))) node = node.parent;
    return node;
  }

  function nameBlocker(hit: HostNode | undefined, node: HostNode): string {
    if (hit?.inLogBox) return 'LogBox';
    if (hit?.name === TAB_BAR && open.includes(node.window)) return 'the tab bar';
    if (!open.includes(node.window)) return open[0]?.name ?? 'another window';
    if (!hit || isWithin(node, hit)) return 'pointerEvents, which turns its touches off';
    const control = controlAround(hit);
    const label = control && !isWithin(node, control) && labelOf(control);
    if (label) return `${kindOf(control)} ${toJson(label.slice(0, 80))}`;
    for (let cover: HostNode | undefined = hit; cover && !isWithin(node, cover); cover = cover.parent) {
      const testID = text(cover.props.testID);
      const component = componentOf(cover.fiber);
      if (testID ?? component) return testID ? `#${toJson(testID).slice(1, -1)}` : `<${component}>`;
    }
    return 'another view';
  }

  return (node, visible = node.visible) => {
    if (!visible) return {};
    const { frame } = node;
    if (visible.width < Math.min(MIN_POINTS, frame.width) || visible.height < Math.min(MIN_POINTS, frame.height))
      return {};
    const centre = centreOf(visible);
    if (!open.includes(node.window)) return { blockedBy: nameBlocker(hitTest(tree, centre), node) };
    const takesTouches = isControlKind(kindOf(node));
    // A see-through view takes touches, but hides nothing.
    const coverAt = (point: Point) =>
      takesTouches
        ? hitTest(tree, point)
        : hitTest(tree, point, (hit) => hit.order > node.order && paints(hit) && !isWithin(hit, node));
    const isClear = (point: Point) =>
      !(keyboard && contains(keyboard, point)) &&
      (takesTouches ? controlAround(coverAt(point)) === node : !coverAt(point));
    const margin = takesTouches ? Math.min(EDGE_POINTS, visible.width / 4, visible.height / 4) : 0;
    for (const down of SPOTS)
      for (const across of SPOTS) {
        const [x, y] = [visible.x + visible.width * across, visible.y + visible.height * down];
        const isSafe =
          isClear({ x, y }) &&
          (!margin ||
            (isClear({ x: x - margin, y: y - margin }) &&
              isClear({ x: x + margin, y: y + margin }) &&
              isClear({ x: x - margin, y: y + margin }) &&
              isClear({ x: x + margin, y: y - margin })));
        if (isSafe) return { touchAt: { x, y } };
      }
    return { blockedBy: keyboard && contains(keyboard, centre) ? KEYBOARD : nameBlocker(coverAt(centre), node) };
  };
}
