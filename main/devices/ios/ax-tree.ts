import type { Rect, Size } from '../../../shared/geometry.ts';
import type { ElementKind, ScreenSnapshot } from '../../../shared/screen.ts';
import { ToolError } from '../../base/errors.ts';
import { toSnapshot, type AxNode } from '../accessibility.ts';

/** A node as AXe and idb print it. */
export interface IosNode {
  type?: string | null;
  subrole?: string | null;
  role_description?: string | null;
  AXLabel?: string | null;
  AXValue?: string | number | null;
  AXUniqueId?: string | null;
  title?: string | null;
  /** Only some versions of idb give it. */
  placeholder?: string | null;
  enabled?: boolean;
  frame?: Rect;
  children?: IosNode[];
}

const KINDS: [RegExp, ElementKind][] = [
  [/TextField|TextView|TextArea|SearchField/, 'input'],
  [/Switch|Toggle|CheckBox/, 'switch'],
  [/Button|Link|Cell|^Tab$|MenuItem|Slider|^Key$/, 'button'],
  [/Image/, 'image'],
];

function toNode(node: IosNode): AxNode {
  const type = node.type ?? '';
  const label = node.AXLabel ?? node.title ?? '';
  const value = String(node.AXValue ?? '');
  const kind = KINDS.find(([types]) => types.test(type))?.[1] ?? (label && !node.children?.length ? 'text' : 'view');
  const isSecure = `${type}${node.subrole}`.includes('Secure');
  // An empty field gives its placeholder as its value. A password's own value is bullets.
  const isPlaceholder =
    kind === 'input' && (isSecure ? !/^[•●]*$/.test(value) : [label, node.placeholder].includes(value));
  return {
    kind,
    label: label || (isPlaceholder ? value : ''),
    role: node.role_description === 'tab' ? 'tab' : undefined,
    testID: node.AXUniqueId || undefined,
    frame: node.frame ?? { x: 0, y: 0, width: 0, height: 0 },
    value: kind === 'input' ? (isPlaceholder ? '' : value) : undefined,
    checked: kind === 'switch' ? /^(1|true|on)$/i.test(value) : undefined,
    secure: isSecure || undefined,
    disabled: node.enabled === false || undefined,
    children: (node.children ?? []).map(toNode),
  };
}

export const hasScreen = ([root]: IosNode[]): boolean => Boolean(root?.frame?.width && root.frame.height);

/** The root's frame is the screen, as the interface is turned. */
export function screenOf(roots: IosNode[]): Size {
  const frame = roots[0]?.frame;
  if (frame && hasScreen(roots)) return { width: frame.width, height: frame.height };
  throw new ToolError('no_accessibility', 'The simulator describes no screen.', {
    hint: 'An app that started before the accessibility service stays empty: terminate it and launch it again.',
  });
}

export function snapshotOf(roots: IosNode[]): ScreenSnapshot {
  const nodes = roots.flatMap((root) => (root.type === 'Application' ? (root.children ?? []) : root));
  const snapshot = toSnapshot(nodes.map(toNode), screenOf(roots), roots[0]?.AXLabel?.trim() ?? '');
  if (snapshot.elements.some(({ value, secure }) => value && !secure))
    snapshot.notes.push("iOS gives an empty field's placeholder as its text.");
  return snapshot;
}
