import { contains, intersect, type Point, type Rect, type Size } from '../../shared/geometry.ts';
import { isControlKind, type ScreenElement, type ScreenSnapshot } from '../../shared/screen.ts';
import { plural, quote } from '../base/text.ts';

/** A node of a system's accessibility tree, in points. */
export interface AxNode extends Omit<ScreenElement, 'key' | 'touchAt' | 'blockedBy'> {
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

/** A control without a label is named by the text inside it. */
const innerText = (node: AxNode): string[] =>
  node.children.flatMap((child) => (isControl(child) ? [] : child.label || innerText(child)));

function place(node: AxNode, clip: Rect | undefined, ancestors: AxNode[], ownerLabel: string): Placed[] {
  const visible = clip && intersect(node.frame, clip);
  const label = node.label || (isControl(node) ? innerText(node).join(' ') : '');
  const repeatsOwner = !isControl(node) && ownerLabel.includes(label);
  const isListed = node.frame.width > 0 && node.frame.height > 0 && (!repeatsOwner || Boolean(node.testID));
  const inside = node.children.flatMap((child) =>
    place(child, node.clips ? visible : clip, [...ancestors, node], isControl(node) ? label : ownerLabel),
  );
  return isListed ? [{ node, label, visible, ancestors }, ...inside] : inside;
}

function reach({ node, visible }: Placed, later: Placed[]): Pick<ScreenElement, 'touchAt' | 'blockedBy'> {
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
  if (touchAt) return { touchAt };
  const cover = covers.at(-1);
  return { blockedBy: cover?.label ? `${cover.node.kind} ${quote(cover.label)}` : 'another view' };
}

/** The system gives its nodes no identity, so a key is what a node says: a ref never moves to a different label. */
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
  return { size, elements, notes };
}
