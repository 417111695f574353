import Yoga, {
  Align,
  BoxSizing,
  Direction,
  Display,
  Edge,
  Errata,
  FlexDirection,
  Gutter,
  Justify,
  MeasureMode,
  Overflow,
  PositionType,
  Wrap,
  type Config,
  type Node,
} from 'yoga-layout';
import type { Insets } from '../../../shared/geometry.ts';
import { breakLines } from './text.ts';
import type { Ui } from './ui.ts';
import type { View } from './view.ts';

/** Yoga checks the value itself and throws on one that it cannot parse. */
type Setter = (node: Node, value: never) => void;

const pascal = (text: string) => text.replace(/(?:^|-)(\w)/g, (_, letter: string) => letter.toUpperCase());

function keyword<T>(names: Record<string, T | string>, set: (node: Node, value: T) => void): Setter {
  return (node, value: string) => set(node, names[pascal(value)] as T);
}

const EDGES = {
  '': Edge.All,
  Top: Edge.Top,
  Right: Edge.Right,
  Bottom: Edge.Bottom,
  Left: Edge.Left,
  Start: Edge.Start,
  End: Edge.End,
  Horizontal: Edge.Horizontal,
  Vertical: Edge.Vertical,
  Inline: Edge.Horizontal,
  Block: Edge.Vertical,
};

const SETTERS = new Map<string, Setter>([
  ...Object.entries<Setter>({
    width: (node, value) => node.setWidth(value),
    height: (node, value) => node.setHeight(value),
    minWidth: (node, value) => node.setMinWidth(value),
    minHeight: (node, value) => node.setMinHeight(value),
    maxWidth: (node, value) => node.setMaxWidth(value),
    maxHeight: (node, value) => node.setMaxHeight(value),
    flex: (node, value) => node.setFlex(value),
    flexGrow: (node, value) => node.setFlexGrow(value),
    flexShrink: (node, value) => node.setFlexShrink(value),
    flexBasis: (node, value) => node.setFlexBasis(value),
    aspectRatio: (node, value) => node.setAspectRatio(value),
    gap: (node, value) => node.setGap(Gutter.All, value),
    rowGap: (node, value) => node.setGap(Gutter.Row, value),
    columnGap: (node, value) => node.setGap(Gutter.Column, value),
    flexDirection: keyword<FlexDirection>(FlexDirection, (node, value) => node.setFlexDirection(value)),
    justifyContent: keyword<Justify>(Justify, (node, value) => node.setJustifyContent(value)),
    alignItems: keyword<Align>(Align, (node, value) => node.setAlignItems(value)),
    alignSelf: keyword<Align>(Align, (node, value) => node.setAlignSelf(value)),
    alignContent: keyword<Align>(Align, (node, value) => node.setAlignContent(value)),
    flexWrap: keyword<Wrap>({ ...Wrap, Nowrap: Wrap.NoWrap }, (node, value) => node.setFlexWrap(value)),
    overflow: keyword<Overflow>(Overflow, (node, value) => node.setOverflow(value)),
    display: keyword<Display>(Display, (node, value) => node.setDisplay(value)),
    boxSizing: keyword<BoxSizing>(BoxSizing, (node, value) => node.setBoxSizing(value)),
    direction: keyword<Direction>({ Ltr: Direction.LTR, Rtl: Direction.RTL }, (node, value) =>
      node.setDirection(value),
    ),
    position: keyword<PositionType>(PositionType, (node, value) => node.setPositionType(value)),
  }),
  ...Object.entries(EDGES).flatMap(([side, edge]): [string, Setter][] => [
    [`margin${side}`, (node, value) => node.setMargin(edge, value)],
    [`padding${side}`, (node, value) => node.setPadding(edge, value)],
    [`border${side}Width`, (node, value) => node.setBorder(edge, value)],
    [side.toLowerCase() || 'inset', (node, value) => node.setPosition(edge, value)],
  ]),
]);

export const affectsLayout = (key: string): boolean =>
  SETTERS.has(key) || /^(font|text|color$|lineHeight|pointerEvents)/.test(key);

function build(view: View, ui: Ui, config: Config): Node {
  const node = Yoga.Node.create(config);
  const { widget } = view;
  if (widget.style) view.style = { ...view.props, ...widget.style(view, ui) };
  for (const [key, value] of Object.entries(view.style)) {
    try {
      SETTERS.get(key)?.(node, value as never);
    } catch {
      // A phone ignores a style value that it cannot parse.
    }
  }
  const { size } = widget;
  const runs = widget.runs?.(view);
  if (runs)
    node.setMeasureFunc((width, mode) =>
      breakLines(runs, mode === MeasureMode.Undefined ? Infinity : width, widget.maxLines?.(view)),
    );
  else if (size) node.setMeasureFunc(() => size);
  else view.children.forEach((child, index) => node.insertChild(build(child, ui, config), index));
  return node;
}

const sides = (get: (edge: Edge) => number): Insets => ({
  top: get(Edge.Top),
  right: get(Edge.Right),
  bottom: get(Edge.Bottom),
  left: get(Edge.Left),
});

function read(view: View, node: Node): void {
  const { left, top, width, height } = node.getComputedLayout();
  view.laidOut = true;
  view.frame = { x: left || 0, y: top || 0, width: width || 0, height: height || 0 };
  view.border = sides((edge) => node.getComputedBorder(edge));
  view.inset = sides((edge) => node.getComputedPadding(edge) + node.getComputedBorder(edge));
  const runs = view.widget.runs?.(view);
  if (runs) view.text = breakLines(runs, width - view.inset.left - view.inset.right, view.widget.maxLines?.(view));
  view.children.slice(0, node.getChildCount()).forEach((child, index) => read(child, node.getChild(index)));
}

/** Gives every mounted view its frame. */
export function layOut(root: View, ui: Ui): void {
  const config = Yoga.Config.create();
  config.setPointScaleFactor(ui.handset.scale);
  // React Native's default.
  config.setErrata(Errata.All);
  const node = build(root, ui, config);
  node.calculateLayout(ui.handset.screen.width, ui.handset.screen.height, Direction.LTR);
  read(root, node);
  node.freeRecursive();
  config.free();
}
