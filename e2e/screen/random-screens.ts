// Makes up screens from a seed. Everything that is painted has a colour of its own, so pixels tell what is drawn.
import fc from 'fast-check';

const int = (min, max) => fc.noBias(fc.integer({ min, max }));
const oneOf = (...values) => fc.noBias(fc.constantFrom(...values));
/** Present in one case of `odds`. */
const rarely = (odds, value) =>
  fc.tuple(int(1, odds), value).map(([roll, chosen]) => (roll === 1 ? chosen : undefined));
const several = (item, minLength, maxLength) => fc.noBias(fc.array(item, { minLength, maxLength, size: 'max' }));
const weighted = (...choices) => fc.noBias(fc.oneof(...choices.map(([weight, arbitrary]) => ({ weight, arbitrary }))));

const step = weighted(
  [2, fc.record({ translateX: int(-60, 60) })],
  [2, fc.record({ translateY: int(-60, 60) })],
  [2, fc.record({ scale: oneOf(0.5, 0.8, 1.5) })],
  [1, fc.record({ scaleX: oneOf(-1, 0.6) })],
  [2, fc.record({ rotate: oneOf('15deg', '-30deg', '45deg', '90deg', '180deg') })],
);

const looks = {
  zIndex: rarely(3, int(-1, 2)),
  overflow: rarely(4, fc.constant('hidden')),
  borderRadius: rarely(6, oneOf(8, 100)),
  opacity: rarely(14, fc.constant(0)),
  pointerEvents: rarely(6, oneOf('none', 'box-none', 'box-only')),
  transform: rarely(4, several(step, 1, 2)),
};
const inFlow = (size) => fc.record({ ...looks, width: int(30, size), height: int(30, size * 0.6), margin: int(0, 8) });
const placed = (size, reach) =>
  fc.record({
    ...looks,
    position: fc.constant('absolute'),
    start: int(-20, reach),
    top: int(-20, reach * 1.6),
    width: int(24, size),
    height: int(24, size),
  });

const hitSlop = rarely(4, fc.oneof(int(4, 24), fc.record({ top: int(0, 30), left: int(0, 30) })));
const button = (style, children) =>
  fc.record({
    type: fc.constant('button'),
    style,
    props: fc.record({ hitSlop, disabled: rarely(15, fc.constant(true)) }),
    children,
  });
/** A plain view only lays out, an opaque one covers, and a tinted one dims. */
const view = (style, children) =>
  fc.record({ type: fc.constant('view'), paint: oneOf('none', 'none', 'opaque', 'opaque', 'tint'), style, children });
const text = (style) => fc.record({ type: fc.constant('text'), style });
const paragraph = (style) =>
  fc.record({
    type: fc.constant('paragraph'),
    style: style.map(({ height: _height, ...rest }) => rest),
    props: fc.record({
      before: oneOf('See ', 'Go on and you accept our '),
      words: oneOf('terms', 'rules of the house'),
      after: oneOf('', ' now'),
      role: oneOf('link', 'button'),
    }),
  });

function box(depth, style) {
  const inner = depth && weighted([1, box(depth - 1, inFlow(120))], [2, box(depth - 1, placed(120, 60))]);
  const children = inner ? several(inner, 0, 2) : fc.constant([]);
  return weighted([10, button(style, children)], [6, view(style, children)], [5, text(style)], [1, paragraph(style)]);
}

const rows = several(box(1, inFlow(160)), 4, 8);
const list = fc.record({
  type: oneOf('scroll', 'list'),
  style: placed(320, 160).map((style) => ({ ...style, width: style.width + 60, height: style.height + 60 })),
  props: fc
    .record({
      horizontal: oneOf(false, false, true),
      inverted: rarely(3, fc.constant(true)),
      sticky: oneOf(false, true),
      offset: rarely(2, int(1, 200)),
    })
    .map(({ sticky, offset, ...props }) => ({
      contentOffset: offset && { x: props.horizontal ? offset : 0, y: props.horizontal ? 0 : offset },
      ...props,
      stickyHeaderIndices: sticky && !props.horizontal ? [0] : undefined,
    })),
  children: rows,
});
const contents = (min, max) =>
  several(weighted([4, box(2, placed(220, 280))], [1, box(2, inFlow(200))], [2, list]), min, max);
const modal = fc.record({
  type: fc.constant('modal'),
  style: fc.constant({ flex: 1 }),
  props: fc.record({ transparent: oneOf(true, false) }),
  children: contents(1, 3),
});
const screen = fc.record({
  direction: oneOf('ltr', 'ltr', 'rtl'),
  nodes: contents(3, 6),
  modal: rarely(8, modal),
  dice: several(int(0, 999), 4, 4),
});

/** Red is always full, so a black tint over a colour leaves its proportions. */
const SHADE_STEP = 20;
const SHADES = 12;
const colourOf = (number) => `rgb(255, ${SHADE_STEP * (number % SHADES)}, ${SHADE_STEP * Math.floor(number / SHADES)})`;

/** The number whose colour a pixel has, under any tint. */
export function numberOf(red, green, blue) {
  if (red < 50) return undefined;
  const [low, high] = [green, blue].map((part) => (part * 255) / red / SHADE_STEP);
  const isExact = [low, high].every((part) => Math.abs(part - Math.round(part)) < 0.2 && Math.round(part) < SHADES);
  return isExact ? Math.round(low) + SHADES * Math.round(high) : undefined;
}

/** A screen's props for the scene `Random`, and all its nodes with their parents. `dice` choose what to tap. */
export function randomScreen(seed) {
  const [{ direction, nodes, modal: over, dice }] = fc.sample(screen, { seed, numRuns: 1 });
  const all = [];
  function name({ paint, children = [], ...node }, parent) {
    const number = all.length;
    const id = `${node.type[0]}${number}`;
    const isPainted = paint === 'opaque' || ['button', 'text', 'paragraph'].includes(node.type);
    const backgroundColor = isPainted ? colourOf(number) : paint === 'tint' ? '#00000040' : undefined;
    // A text has no children, so the modes that speak of them mean nothing to it.
    const pointerEvents =
      /text|paragraph/.test(node.type) && node.style.pointerEvents !== 'none' ? undefined : node.style.pointerEvents;
    const named = { ...node, id, style: { ...node.style, pointerEvents, backgroundColor } };
    const entry = { ...named, number, parent };
    all.push(entry);
    return { ...named, children: children.map((child) => name(child, entry)) };
  }
  const props = { direction, nodes: [...nodes, ...(over ? [over] : [])].map((node) => name(node, undefined)) };
  return all.length > SHADES ** 2 ? randomScreen(-seed - 1) : { props, all, dice };
}
