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
import type { Insets, Size } from '../../../shared/geometry.ts';
import { withSidesSwapped } from './direction.ts';
import { indentOf } from './geometry.ts';
import { breakLines, scaled } from './text.ts';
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
  InlineStart: Edge.Start,
  InlineEnd: Edge.End,
  Block: Edge.Vertical,
  BlockStart: Edge.Top,
  BlockEnd: Edge.Bottom,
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
    [
      /^(Inline|Block|$)/.test(side) ? `inset${side}` : side.toLowerCase(),
      (node, value) => node.setPosition(edge, value),
    ],
  ]),
]);

export const affectsLayout = (key: string): boolean =>
  SETTERS.has(key) || /^(font|text|color$|lineHeight|letterSpacing)/.test(key);

/** Breaks a view's text at any width. Views within the text are laid out first, each on its own. */
function typesetter(view: View, ui: Ui, config: Config) {
  const { fontScale } = ui.handset.config;
  const runs = view.widget.runs?.(view).map((run) => {
    if (!run.box) return scaled(run, fontScale);
    layOutWithin(run.view, ui, config);
    return { ...run, box: run.view.frame };
  });
  return runs && ((width: number) => breakLines(runs, width, ui.fonts, view.widget.maxLines?.(view)));
}

const sides = (get: (edge: Edge) => number): Insets => ({
  top: get(Edge.Top),
  right: get(Edge.Right),
  bottom: get(Edge.Bottom),
  left: get(Edge.Left),
});
const hasStyle = ({ style }: View, prefix: string) => Object.keys(style).some((key) => key.startsWith(prefix));

/** Makes a view's Yoga node, and the function that reads the result back. */
function build(view: View, ui: Ui, config: Config): { node: Node; read: () => void } {
  const node = Yoga.Node.create(config);
  const { widget } = view;
  if (widget.style) view.style = { ...view.props, ...widget.style(view, ui) };
  if (ui.direction.swapsSides) view.style = withSidesSwapped(view.style);
  for (const [key, value] of Object.entries(view.style)) {
    try {
      SETTERS.get(key)?.(node, value as never);
    } catch {
      // A phone ignores a style value that it cannot parse.
    }
  }
  const { size } = widget;
  const typeset = typesetter(view, ui, config);
  if (typeset) node.setMeasureFunc((width, mode) => typeset(mode === MeasureMode.Undefined ? Infinity : width));
  else if (size) node.setMeasureFunc(() => size);
  const children = typeset || size || widget.isLeaf ? [] : view.children.map((child) => build(child, ui, config));
  children.forEach((child, index) => node.insertChild(child.node, index));

  function read() {
    const { left, top, width, height } = node.getComputedLayout();
    view.laidOut = true;
    view.frame = { x: left || 0, y: top || 0, width: width || 0, height: height || 0 };
    // From right to left, Yoga lets the content hang over the left edge, and React Native moves it back.
    if (view.name === 'AndroidHorizontalScrollContentView') view.frame.x = Math.max(0, view.frame.x);
    if (hasStyle(view, 'border')) view.border = sides((edge) => node.getComputedBorder(edge));
    if (typeset) {
      view.inset = sides((edge) => node.getComputedPadding(edge) + node.getComputedBorder(edge));
      view.text = typeset(view.frame.width - view.inset.left - view.inset.right);
    }
    for (const line of view.text?.lines ?? [])
      for (const { box, x, view: inline } of line.words)
        if (box)
          Object.assign(inline.frame, {
            x: view.inset.left + indentOf(view, line.width) + x,
            y: view.inset.top + line.y + (line.height - box.height) / 2,
          });
    for (const child of children) child.read();
  }
  return { node, read };
}

function layOutWithin(root: View, ui: Ui, config: Config, size?: Size): void {
  const { node, read } = build(root, ui, config);
  node.calculateLayout(size?.width, size?.height, root.isRtl ? Direction.RTL : Direction.LTR);
  read();
  node.freeRecursive();
}

/** Gives every mounted view its frame. */
export function layOut(root: View, ui: Ui): void {
  const config = Yoga.Config.create();
  config.setPointScaleFactor(ui.handset.scale);
  // React Native's default.
  config.setErrata(Errata.All);
  layOutWithin(root, ui, config, ui.windowSize);
  config.free();
}
