import { centreOf, contains, intersect, type Point, type Rect, type Size } from '../../shared/geometry.ts';
import { isControlKind, type ScreenElement, type ScreenSnapshot } from '../../shared/screen.ts';
import { plural, quote } from '../base/text.ts';

/** A node of a system's accessibility tree, in points. */
export interface AxNode extends Omit<ScreenElement, 'key' | 'identity' | 'touchAt' | 'blockedBy'> {
  children: AxNode[];
  clips?: boolean;
  /** Set where the tree's order is the paint order, so that this control hides what precedes it. */
  covers?: boolean;
}

interface Placed {
  node: AxNode;
  label: string;
  visible?: Rect;
  ancestors: AxNode[];
}

const MAX_AX_ELEMENTS = 1000;
const SAMPLES = [0.5, 0.15, 0.85];

const isControl = ({ kind }: AxNode) => isControlKind(kind);

function countEach(names: string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
  return counts;
}

/** A control without a label is named by the text inside it. */
const innerText = (node: AxNode): string[] =>
  node.children.flatMap((child) => (isControl(child) ? [] : child.label || innerText(child)));

function place(node: AxNode, clip: Rect | undefined, ancestors: AxNode[], ownerLabel: string): Placed[] {
  const visible = clip && intersect(node.frame, clip);
  const label = node.label || (isControl(node) ? innerText(node).join(' ') : '');
  const repeatsOwner = !isControl(node) && ownerLabel.includes(label);
  const isListed =
    ((node.frame.width > 0 && node.frame.height > 0) || node.focused === true) &&
    (!repeatsOwner || Boolean(node.testID));
  const inside = node.children.flatMap((child) =>
    place(child, node.clips ? visible : clip, [...ancestors, node], isControl(node) ? label : ownerLabel),
  );
  return isListed ? [{ node, label, visible, ancestors }, ...inside] : inside;
}

function reach({ node, visible }: Placed, later: Placed[]): Partial<ScreenElement> {
  if (!visible) return {};
  const overlapping = later.filter(
    (other) => isControl(other.node) && other.visible && intersect(other.visible, visible),
  );
  const at = (point: Point, among: Placed[]) => among.find((other) => other.visible && contains(other.visible, point));
  const covers = overlapping.filter((other) => other.node.covers && !other.ancestors.includes(node));
  const points = SAMPLES.flatMap((down) =>
    SAMPLES.map((across) => ({ x: visible.x + visible.width * across, y: visible.y + visible.height * down })),
  );
  const touchAt = points.find((point) => !at(point, overlapping)) ?? points.find((point) => !at(point, covers));
  if (touchAt) return { seen: true, touchAt };
  const cover = covers.at(-1);
  // The tree does not say what is drawn, so what takes an element's touches is taken to hide it too.
  const name = cover?.label ? `${cover.node.kind} ${quote(cover.label)}` : 'another view';
  return { hiddenBy: name, blockedBy: name };
}

/** The labels beside an element, or else the nearest one above it. `landmarks` run from top to bottom. */
function surroundings({ frame }: ScreenElement, landmarks: ScreenElement[]): string[] {
  const middleOf = (other: ScreenElement) => centreOf(other.frame).y;
  const beside = landmarks.filter((other) => middleOf(other) >= frame.y && middleOf(other) < frame.y + frame.height);
  const above = landmarks.filter((other) => middleOf(other) < frame.y).slice(-1);
  return (beside.length ? beside : above).map(({ label }) => label);
}

/**
 * A key passes to the next row's button when a row goes, and to the first field of the next screen. So a ref also
 * holds to a field's label and, for an element that its own words do not single out, to the words around it. Where
 * those do not tell either, it holds to the element's place and to the number of its look-alikes.
 */
function withIdentities(elements: ScreenElement[]): ScreenElement[] {
  const wordsOf = ({ kind, testID, label }: ScreenElement) => JSON.stringify([kind, testID, label]);
  const alike = countEach(elements.map(wordsOf));
  const isSingledOut = (element: ScreenElement) =>
    Boolean(element.label || element.testID) && alike.get(wordsOf(element)) === 1;
  // A field's label may go once it holds text, so it is no landmark.
  const landmarks = elements.filter((element) => element.label && element.kind !== 'input' && isSingledOut(element));
  const described = elements.map((element) => ({
    element,
    words: wordsOf(element) + (isSingledOut(element) ? '' : JSON.stringify(surroundings(element, landmarks))),
  }));
  const stillAlike = countEach(described.map(({ words }) => words));
  return described.map(({ element, words }) => {
    const count = stillAlike.get(words);
    const needsPlace = count !== 1 || !(element.label || element.testID);
    const place = needsPlace ? ` ${count} at ${Math.round(element.frame.x)},${Math.round(element.frame.y)}` : '';
    return { ...element, identity: words + place };
  });
}

/** The system does not identify its nodes, so a key is what a node says, and which of those that say the same it is. */
export function toSnapshot(roots: AxNode[], size: Size, window: string): ScreenSnapshot {
  const all = roots.flatMap((root) => place(root, { x: 0, y: 0, ...size }, [], ''));
  const kept = all.slice(0, MAX_AX_ELEMENTS);
  const seen = new Map<string, number>();
  const elements = kept.map((placed, at): ScreenElement => {
    const { children: _children, clips: _clips, covers: _covers, ...fields } = placed.node;
    const name = ['ax', window, fields.kind, fields.testID, fields.kind === 'input' ? '' : placed.label].join(':');
    const occurrence = (seen.get(name) ?? 0) + 1;
    seen.set(name, occurrence);
    return { ...fields, key: `${name}:${occurrence}`, label: placed.label, ...reach(placed, kept.slice(at + 1)) };
  });
  elements.sort((a, b) => a.frame.y - b.frame.y || a.frame.x - b.frame.x);
  const notes = all.length > kept.length ? [`${plural(all.length - kept.length, 'more element')} not read`] : [];
  if (!elements.length)
    notes.push(`the system describes nothing in ${window || 'this window'}; a screenshot shows what is there`);
  return { size, elements: withIdentities(elements), notes };
}
