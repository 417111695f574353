import { centreOf, intersect, type Point, type Rect } from '../../../shared/geometry.ts';
import { isControlKind, POINTER_EVENTS, TRANSPARENT, type ElementKind } from '../../../shared/screen.ts';
import { toJson } from '../builtins.ts';
import { componentOf } from '../react/fiber.ts';
import { hitTest, isWithin } from './hit-test.ts';
import type { HostNode, HostTree } from './host-tree.ts';
import { judgeReach, spotsIn, type Reach } from './judge.ts';
import { linksIn, text } from './kinds.ts';
import { layersOf, openWindows, type Layer } from './layers.ts';
import { createShading, inkOf, isDrawnAt, isTransparent } from './sight.ts';
import { TAB_BAR } from './tab-bar.ts';

/** Less than this is a sliver that a finger, once rounded to pixels, may miss. */
const MIN_POINTS = 3;
const EDGE_POINTS = 1;
const SPOTS = [0.5, 0.25, 0.75, 0.08, 0.92];
const MAX_NAME_CHARS = 80;

const isSliver = (part: Rect, whole: Rect) =>
  part.width < Math.min(MIN_POINTS, whole.width) || part.height < Math.min(MIN_POINTS, whole.height);

/** Whether a touch at this point, once rounded to pixels, may land on a text with links. */
const isNearLinks = (tree: HostTree, { x, y }: Point): boolean =>
  [-EDGE_POINTS, EDGE_POINTS].some((dx) =>
    [-EDGE_POINTS, EDGE_POINTS].some((dy) => linksIn(hitTest(tree, { x: x + dx, y: y + dy })).length > 0),
  );

/** Says whether the eye and a touch get to a view, or to the part of it that the system draws a control in. */
export function createReach(
  tree: HostTree,
  keyboard: Rect | undefined,
  kindOf: (node: HostNode) => ElementKind | undefined,
  labelOf: (node: HostNode) => string,
): (node: HostNode, part?: Rect) => Reach & { overLinks?: true } {
  const open = openWindows(tree);
  const { byNode } = layersOf(tree);
  const shadeAt = createShading(tree);
  const hasLinks = tree.all.some((node) => node.visible && linksIn(node).length > 0);

  function controlAround(start: HostNode | undefined): HostNode | undefined {
    let node = start;
    while (node && !isControlKind(kindOf(node))) node = node.parent;
    return node;
  }

  /** By the words or the testID of the cover or of a view around it. A library's component names come last. */
  function nameCover(cover: HostNode, node: HostNode): string {
    if (cover.inLogBox) return 'LogBox';
    if (cover.name === TAB_BAR) return 'the tab bar';
    const line = [cover];
    for (let above = cover.parent; above && !isWithin(node, above); above = above.parent) line.push(above);
    const named = line.find((view) => isControlKind(kindOf(view)) && labelOf(view)) ?? line.find(labelOf);
    const testID = line.map(({ props }) => text(props.testID)).find(Boolean);
    if (named && (isControlKind(kindOf(named)) || !testID))
      return `${kindOf(named) ?? 'view'} ${toJson(labelOf(named).slice(0, MAX_NAME_CHARS))}`;
    if (testID) return `#${toJson(testID).slice(1, -1)}`;
    const component = line.map(({ fiber }) => componentOf(fiber)).find(Boolean);
    return component ? `<${component}>` : 'another view';
  }

  const isAbove = (hit: HostNode | undefined, { order }: Layer): hit is HostNode =>
    hit !== undefined && (byNode.get(hit)?.order ?? 0) > order;

  function takesTouchAt(layer: Layer, point: Point): boolean {
    const { node } = layer;
    const hit = hitTest(tree, point);
    const kind = kindOf(node);
    if (isControlKind(kind)) return controlAround(hit) === node;
    if (isWithin(hit, node)) return true;
    // A text answers no touch itself, so one that lets touches pass is touched through what it is part of.
    const around = controlAround(node);
    return (
      kind !== 'scroll' &&
      controlAround(hit) === around &&
      (around !== undefined || (hit !== undefined && isWithin(node, hit)))
    );
  }

  /** A link takes the touches of the control around it, and nothing here says where in its text it is. */
  const linksLast = (spots: Point[]) => {
    const isOnLinks = spots.map((spot) => isNearLinks(tree, spot));
    return spots.filter((_spot, at) => !isOnLinks[at]).concat(spots.filter((_spot, at) => isOnLinks[at]));
  };

  return (node, part) => {
    const visible = part ?? node.visible;
    const layer = byNode.get(node);
    if (!layer || !visible || isSliver(visible, node.frame)) return {};
    const isControl = isControlKind(kindOf(node));
    if (!open.includes(node.window)) {
      const name = hitTest(tree, centreOf(visible))?.inLogBox ? 'LogBox' : (open[0]?.name ?? 'another window');
      return { hiddenBy: isTransparent(layer) ? TRANSPARENT : name, blockedBy: name };
    }
    const drawnIn = (box?: Rect) => (box ? spotsIn(box, SPOTS).filter((spot) => part ?? isDrawnAt(layer, spot)) : []);
    const ink = inkOf(tree, layer);
    const sightSpots = drawnIn(part ?? intersect(ink, visible));
    const spots = isControl && ink !== node.frame ? drawnIn(visible) : sightSpots;
    if (!sightSpots.length) return {};
    const margin = Math.min(EDGE_POINTS, visible.width / 4, visible.height / 4);
    const corners = [-margin, margin];
    const reach = judgeReach<HostNode>(
      {
        spots: hasLinks ? linksLast(spots) : spots,
        sightSpots,
        isControl,
        isTransparent: isTransparent(layer),
        shadeAt: (point) => shadeAt(layer, point),
        takesTouchAt: ({ x, y }) =>
          takesTouchAt(layer, { x, y }) &&
          corners.every((dx) => corners.every((dy) => takesTouchAt(layer, { x: x + dx, y: y + dy }))),
        nameCover: (cover) => nameCover(cover, node),
        nameBlocker(point) {
          const hit = hitTest(tree, point);
          if ((isControl || !isAbove(hit, layer)) && !layer.takesTouches) return POINTER_EVENTS;
          return hit && (isAbove(hit, layer) || !isWithin(node, hit)) ? nameCover(hit, node) : POINTER_EVENTS;
        },
      },
      keyboard,
    );
    const isOverLinks = hasLinks && reach.touchAt && kindOf(node) !== 'scroll' && isNearLinks(tree, reach.touchAt);
    return isOverLinks ? { ...reach, overLinks: true } : reach;
  };
}
